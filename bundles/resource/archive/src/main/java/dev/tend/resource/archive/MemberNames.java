package dev.tend.resource.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tend.api.Bytes;
import java.nio.charset.Charset;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/**
 * Decodes members' names. Left to itself, the library turns each byte that is not UTF-8 into "?".
 */
final class MemberNames {
  /** What the library is told, so that it hands over each byte as it is. */
  static final Charset RAW = ISO_8859_1;

  private MemberNames() {}

  /** A name from a PAX header comes decoded, and so is all but never UTF-8 a second time. */
  static String ofTar(String name) {
    return RAW.newEncoder().canEncode(name) ? decode(name, ISO_8859_1) : name;
  }

  static String ofZip(ZipArchiveEntry entry) {
    return entry.getNameSource() == ZipArchiveEntry.NameSource.NAME
        ? decode(entry.getName(), Charset.forName("IBM437"))
        : entry.getName();
  }

  private static String decode(String raw, Charset otherwise) {
    byte[] bytes = raw.getBytes(RAW);
    return Bytes.copyOf(bytes).text().orElseGet(() -> new String(bytes, otherwise));
  }
}
