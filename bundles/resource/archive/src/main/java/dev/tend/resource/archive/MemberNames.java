package dev.tend.resource.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tend.api.Bytes;
import java.nio.charset.Charset;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/**
 * Decodes the names of members as UTF-8 or, where they are not, in the format's old encoding. The
 * library cannot do that: it turns each byte that is not UTF-8 into "?" without telling, so that
 * two members could overwrite each other.
 */
final class MemberNames {
  /** What the library is told, so that it hands over each byte as it is. */
  static final Charset RAW = ISO_8859_1;

  private MemberNames() {}

  /**
   * The library has already decoded a name from a PAX header. Such a name passes unchanged, unless
   * its characters happen to spell UTF-8 once more.
   */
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
