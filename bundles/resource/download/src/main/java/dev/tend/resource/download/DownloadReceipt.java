package dev.tend.resource.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.Sha256;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import dev.tend.kit.disk.Checksum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What was last fetched, which alone tells the file from an edited one when there is no checksum.
 *
 * @param url a digest, since the URL may hold a secret
 */
record DownloadReceipt(Checksum url, Checksum content) {
  private static final String NAME = "receipt";

  static Checksum urlOf(DownloadSpec want) {
    return Checksum.sha256(Bytes.utf8(HttpUrl.parse(want.url()).orElseThrow().target().toString()));
  }

  /** A damaged one counts as none. */
  static Optional<DownloadReceipt> read(Context context, Path file) throws IOException {
    try {
      String[] words = new String(Files.readAllBytes(place(context, file)), UTF_8).split(" ", -1);
      return words.length == 2
          ? Optional.of(new DownloadReceipt(Checksum.parse(words[0]), Checksum.parse(words[1])))
          : Optional.empty();
    } catch (NoSuchFileException | IllegalArgumentException none) {
      return Optional.empty();
    }
  }

  void write(Context context, Path file) throws IOException, InterruptedException {
    context.makePrivateFolder();
    context
        .machine()
        .disk()
        .replace(place(context, file), Bytes.utf8(url + " " + content), Access.KEEP.withMode(0600));
  }

  /** When a resource gets a new path, the old file still needs its receipt to be undone. */
  private static Path place(Context context, Path file) {
    return context.privateFolder().resolve(NAME + "-" + Sha256.hex(file.toString()));
  }
}
