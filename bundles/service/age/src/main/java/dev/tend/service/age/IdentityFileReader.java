package dev.tend.service.age;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads files of private keys, as {@code age-keygen} writes them. Safe for many threads. */
final class IdentityFileReader {
  private record Parsed(Bytes content, List<Identity> identities) {}

  /** Deriving a public key is slow, and a pipe can be read only once. */
  private final Map<Path, Parsed> lastRead = new HashMap<>();

  /** Gives at least one key. While the file stays the same, so does the list. */
  synchronized List<Identity> read(Path file) throws Failure {
    Parsed parsed = lastRead.get(file);
    if (parsed != null && SmallFiles.isDescriptor(file)) {
      return parsed.identities();
    }
    Bytes content = Bytes.copyOf(SmallFiles.read(file, 1));
    if (parsed == null || !parsed.content().equals(content)) {
      parsed = new Parsed(content, parse(file, content));
    }
    requirePrivate(file);
    lastRead.put(file, parsed);
    return parsed.identities();
  }

  /**
   * A group is how an administrator shares a key with this user, so it counts only on one's own.
   */
  private static void requirePrivate(Path file) throws Failure {
    int mode = SmallFiles.mode(file);
    int forbidden = SmallFiles.owner(file) == SmallFiles.thisUser() ? 0066 : 0006;
    if ((mode & forbidden) != 0 && !SmallFiles.isDescriptor(file)) {
      throw new Failure(
          "the private key %s is open to other users (mode %04o); run chmod 600 on it"
              .formatted(file, mode));
    }
  }

  private static List<Identity> parse(Path file, Bytes content) throws Failure {
    List<Identity> identities = new ArrayList<>();
    for (KeyText.Line line : KeyText.keyLines(content.toArray())) {
      identities.add(Identity.parse(line.text(), file + ":" + line.number()));
    }
    if (identities.isEmpty()) {
      throw new Failure(file + " holds no private key; make one with tend secret keygen --out NEW");
    }
    return List.copyOf(identities);
  }
}
