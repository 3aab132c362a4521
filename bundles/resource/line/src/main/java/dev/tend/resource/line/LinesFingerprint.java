package dev.tend.resource.line;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import dev.tend.kit.disk.Checksum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Remembers a line that a resource has written and that its own {@code match} does not find, so
 * that later content replaces it. Only a salted digest is kept, since the line may hold a secret.
 */
final class LinesFingerprint {
  private static final String NAME = "written";

  private LinesFingerprint() {}

  static Predicate<String> recall(Context context) throws IOException {
    Path file = context.privateFolder().resolve(NAME);
    if (!Files.exists(file)) {
      return _ -> false;
    }
    String note = Files.readString(file);
    return line ->
        note.startsWith(line.length() + " ") && note.equals(noteOf(line, note.split(" ", -1)[1]));
  }

  static void remember(String line, Context context) throws IOException, InterruptedException {
    Path file = context.makePrivateFolder().resolve(NAME);
    context
        .machine()
        .disk()
        .replace(
            file,
            Bytes.utf8(noteOf(line, UUID.randomUUID().toString())),
            Access.KEEP.withMode(0600));
  }

  static void forget(Context context) throws IOException {
    Files.deleteIfExists(context.privateFolder().resolve(NAME));
  }

  private static String noteOf(String line, String salt) {
    return line.length() + " " + salt + " " + Checksum.sha256(Bytes.utf8(salt + line));
  }
}
