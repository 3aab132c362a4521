package dev.tend.service.template.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * The Mersenne Twister MT19937, seeded and drawn from as Python's {@code random.Random} does it. It
 * is predictable by design, and no source of secrets.
 */
final class PythonRandom {
  private static final int SIZE = 624;
  private static final int SHIFT = 397;

  private final int[] state = new int[SIZE];
  private int position;

  /** The seed counts as words of 32 bits, the lowest first. */
  private PythonRandom(BigInteger seed) {
    int[] key = new int[Math.max(1, Math.ceilDiv(seed.bitLength(), 32))];
    for (int bit = 0; bit < seed.bitLength(); bit++) {
      key[bit / 32] |= seed.testBit(bit) ? 1 << (bit % 32) : 0;
    }
    state[0] = 19650218;
    for (int i = 1; i < SIZE; i++) {
      state[i] = 1812433253 * folded(i - 1) + i;
    }
    int keyRounds = Math.max(SIZE, key.length);
    for (int round = 0; round < keyRounds + SIZE - 1; round++) {
      int i = 1 + round % (SIZE - 1);
      int word = round % key.length;
      state[i] =
          round < keyRounds
              ? (state[i] ^ (folded(i - 1) * 1664525)) + key[word] + word
              : (state[i] ^ (folded(i - 1) * 1566083941)) - i;
      if (i == SIZE - 1) {
        state[0] = state[i];
      }
    }
    state[0] = Integer.MIN_VALUE;
  }

  static PythonRandom seededWith(long seed) {
    return new PythonRandom(BigInteger.valueOf(seed).abs());
  }

  /** Python reads the text, followed by its SHA-512, as one number. */
  static PythonRandom seededWith(String seed) {
    byte[] text = seed.getBytes(UTF_8);
    byte[] digest = EncodingFilters.digest("sha512").digest(text);
    byte[] both = ByteBuffer.allocate(text.length + digest.length).put(text).put(digest).array();
    return new PythonRandom(new BigInteger(1, both));
  }

  /** A number from 0 up to the positive bound, exclusive. */
  long below(long bound) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(bound);
    long drawn;
    do {
      drawn = bits <= 32 ? next() >>> (32 - bits) : next() | ((next() >>> (64 - bits)) << 32);
    } while (drawn >= bound);
    return drawn;
  }

  private int folded(int index) {
    return state[index] ^ (state[index] >>> 30);
  }

  private long next() {
    int joined =
        (state[position] & Integer.MIN_VALUE) | (state[(position + 1) % SIZE] & Integer.MAX_VALUE);
    int word = state[(position + SHIFT) % SIZE] ^ (joined >>> 1) ^ ((joined & 1) * 0x9908b0df);
    state[position] = word;
    position = (position + 1) % SIZE;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return Integer.toUnsignedLong(word ^ (word >>> 18));
  }
}
