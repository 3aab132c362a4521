package dev.tend.resource.download;

import dev.tend.api.Bytes;
import dev.tend.api.Sha256;
import dev.tend.api.kind.Context;
import dev.tend.kit.disk.Checksum;
import dev.tend.kit.disk.StateFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What was last fetched into a file. Without a declared checksum, only this tells the fetched file
 * from an edited one.
 *
 * @param url a digest, since the URL may hold a secret
 */
record DownloadReceipt(Checksum url, Checksum content) {
  static Checksum urlOf(DownloadSpec want) {
    return Checksum.sha256(Bytes.utf8(HttpUrl.parse(want.url()).orElseThrow().target().toString()));
  }

  /** A damaged receipt counts as none. */
  static Optional<DownloadReceipt> read(Context context, Path file) throws IOException {
    String[] words = stateFile(context, file).read().orElse(Bytes.EMPTY).lossyText().split(" ", -1);
    try {
      return words.length == 2
          ? Optional.of(new DownloadReceipt(Checksum.parse(words[0]), Checksum.parse(words[1])))
          : Optional.empty();
    } catch (IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  void write(Context context, Path file) throws IOException, InterruptedException {
    stateFile(context, file).write(Bytes.utf8(url + " " + content));
  }

  /** When a resource gets a new path, the old file still needs its receipt to be undone. */
  private static StateFile stateFile(Context context, Path file) {
    return new StateFile(context, "receipt-" + Sha256.hex(file.toString()));
  }
}
