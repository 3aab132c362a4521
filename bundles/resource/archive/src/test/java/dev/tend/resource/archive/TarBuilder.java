package dev.tend.resource.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Makes a tar file, however unsound. */
final class TarBuilder {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final TarArchiveOutputStream out = new TarArchiveOutputStream(bytes);

  TarBuilder file(String name, String content) throws IOException {
    return file(name, content, 0644);
  }

  TarBuilder file(String name, String content, int mode) throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name, true);
    entry.setSize(content.length());
    entry.setMode(mode);
    out.putArchiveEntry(entry);
    out.write(content.getBytes(UTF_8));
    out.closeArchiveEntry();
    return this;
  }

  /** The flag is 1 for a hard link, 2 for a symbolic one, and 3 for a device. */
  TarBuilder special(String name, char flag, String target) throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name, (byte) flag, true);
    entry.setLinkName(target);
    out.putArchiveEntry(entry);
    out.closeArchiveEntry();
    return this;
  }

  byte[] bytes() throws IOException {
    out.close();
    return bytes.toByteArray();
  }
}
