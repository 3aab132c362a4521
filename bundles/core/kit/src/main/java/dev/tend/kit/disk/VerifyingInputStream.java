package dev.tend.kit.disk;

import dev.tend.api.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Passes content on, and fails at its end unless it has the expected checksum. A draft that is
 * written from it is therefore never completed with the wrong content.
 */
public final class VerifyingInputStream extends InputStream {
  private final InputStream content;
  private final MessageDigest digest;
  private final Optional<Checksum> expected;
  private final String what;
  private @Nullable Checksum found;

  /**
   * Closing this stream leaves the content open.
   *
   * @param expected if it is empty, any content passes, and {@link #checksum} gives its SHA-256
   * @param what names the content in the failure
   */
  public VerifyingInputStream(InputStream content, Optional<Checksum> expected, String what) {
    this.content = content;
    this.digest = expected.map(Checksum::newDigest).orElseGet(Sha256::newDigest);
    this.expected = expected;
    this.what = what;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = content.read(buffer, offset, length);
    if (count >= 0) {
      digest.update(buffer, offset, count);
    } else if (expected.isPresent()) {
      expected.get().require(checksum(), what);
    }
    return count;
  }

  /** The checksum of the content. Call it only when all has been read. */
  public Checksum checksum() {
    if (found == null) {
      found = new Checksum(Sha256.hex(digest));
    }
    return found;
  }
}
