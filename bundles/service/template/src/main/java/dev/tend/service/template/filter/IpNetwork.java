package dev.tend.service.template.filter;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An IP address with the length of its network's prefix.
 *
 * @param bits 32 for IPv4, and 128 for IPv6
 */
record IpNetwork(BigInteger address, int prefix, int bits) {
  private static final BigInteger IPV4_MAPPED = BigInteger.valueOf(0xffffL << 32);

  /**
   * Reads an address, which a prefix length, netmask or hostmask may follow. It resolves no name.
   */
  static @Nullable IpNetwork parse(String text) {
    String[] parts = text.split("/", 2);
    int bits = parts[0].contains(":") ? 128 : 32;
    BigInteger address = number(parts[0]);
    if (address == null) {
      return null;
    } else if (parts.length == 1) {
      return new IpNetwork(address, bits, bits);
    } else if (parts[1].matches("[0-9]{1,3}")) {
      int prefix = Integer.parseInt(parts[1]);
      return prefix <= bits ? new IpNetwork(address, prefix, bits) : null;
    }
    BigInteger mask = number(parts[1]);
    IpNetwork masked =
        new IpNetwork(address, mask == null ? 0 : Math.min(bits, mask.bitCount()), bits);
    if (masked.netmask().equals(mask)) {
      return masked;
    }
    IpNetwork hostmasked = new IpNetwork(address, bits - masked.prefix(), bits);
    return hostmasked.hostmask().equals(mask) ? hostmasked : null;
  }

  private static @Nullable BigInteger number(String literal) {
    if (!literal.matches("[0-9]{1,3}(\\.[0-9]{1,3}){3}|\\p{XDigit}{0,4}:[\\p{XDigit}:.]{1,44}")) {
      return null;
    }
    try {
      byte[] bytes = InetAddress.ofLiteral(literal).getAddress();
      // The JDK reads ::ffff:1.2.3.4 as the IPv4 address.
      boolean mapped = bytes.length == 4 && literal.contains(":");
      return new BigInteger(1, bytes).or(mapped ? IPV4_MAPPED : BigInteger.ZERO);
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }

  BigInteger size() {
    return BigInteger.ONE.shiftLeft(bits - prefix);
  }

  BigInteger hostmask() {
    return size().subtract(BigInteger.ONE);
  }

  BigInteger netmask() {
    return BigInteger.ONE.shiftLeft(bits).subtract(size());
  }

  BigInteger first() {
    return address.and(netmask());
  }

  BigInteger last() {
    return address.or(hostmask());
  }

  boolean contains(IpNetwork other) {
    return bits == other.bits
        && prefix <= other.prefix
        && other.address.and(netmask()).equals(first());
  }

  String withPrefix(BigInteger number) {
    return format(number) + "/" + prefix;
  }

  /** Writes an address of this family as {@code inet_ntop} does. */
  String format(BigInteger number) {
    if (bits == 32) {
      return dotted(number.intValue());
    } else if (number.shiftRight(32).equals(IPV4_MAPPED.shiftRight(32))) {
      return "::ffff:" + dotted(number.intValue());
    } else if (number.bitLength() > 16 && number.bitLength() <= 32) {
      return "::" + dotted(number.intValue());
    }
    StringJoiner groups = new StringJoiner(":", ":", ":");
    for (int shift = 112; shift >= 0; shift -= 16) {
      groups.add(Integer.toHexString(number.shiftRight(shift).intValue() & 0xffff));
    }
    String text = groups.toString();
    for (int zeros = 8; zeros >= 2 && !text.contains("::"); zeros--) {
      text = text.replaceFirst(":0".repeat(zeros) + ":", "::");
    }
    return text.replaceAll("^:(?!:)|(?<!:):$", "");
  }

  private static String dotted(int number) {
    return (number >>> 24)
        + "."
        + ((number >> 16) & 255)
        + "."
        + ((number >> 8) & 255)
        + "."
        + (number & 255);
  }
}
