package dev.tend.service.age;

import dev.tend.api.Failure;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds and reads the list of public keys that a secret is encrypted to, during one command. */
final class RecipientFinder {
  static final String NAME = ".age-recipients";

  /** Jagged reads headers of up to 64 KiB, and each recipient takes 98 bytes. */
  static final int MAX_RECIPIENTS = 600;

  private static final int WRITABLE_BY_ALL = 0002;

  private final Optional<Path> given;
  private final AgeKeyring keyring;
  private final Consumer<String> warnings;
  private final Map<Path, List<Recipient>> lists = new HashMap<>();

  RecipientFinder(Optional<Path> given, AgeKeyring keyring, Consumer<String> warnings) {
    this.given = given;
    this.keyring = keyring;
    this.warnings = warnings;
  }

  /** The secret's path must be absolute and free of links. It need not exist. */
  List<Recipient> of(Path secret) throws Failure {
    Path file = given.isPresent() ? given.get() : nearestList(secret);
    List<Recipient> list = lists.get(file);
    if (list == null) {
      list = read(file);
      lists.put(file, list);
      warnOfLockOut(file, list);
    }
    return list;
  }

  /** Whoever can write the list gets the secret, so the search ends where a stranger could. */
  private static Path nearestList(Path secret) throws Failure {
    Path start = secret.resolveSibling("");
    while (!Files.exists(start)) {
      start = start.resolveSibling("");
    }
    List<Integer> trusted = List.of(0, SmallFiles.thisUser(), SmallFiles.owner(start));
    String limit = "";
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      Path list = folder.resolve(NAME);
      if (isWritableByAll(folder) || !trusted.contains(SmallFiles.owner(folder))) {
        limit = " (the search ends before " + folder + ", which other users can write to)";
        break;
      } else if (Files.exists(list, LinkOption.NOFOLLOW_LINKS)) {
        if (isWritableByAll(list)) {
          throw new Failure("every user can add a key to " + list + "; run chmod o-w on it");
        }
        return list;
      } else if (Files.exists(folder.resolve(".git"))) {
        limit = " in its repository";
        break;
      }
    }
    throw new Failure(
        "there is no %s beside %s or above it%s; start one with tend secret keygen >> %s, or give --recipients FILE"
            .formatted(NAME, secret, limit, NAME));
  }

  private static boolean isWritableByAll(Path path) throws Failure {
    return (SmallFiles.mode(path) & WRITABLE_BY_ALL) != 0;
  }

  private static List<Recipient> read(Path file) throws Failure {
    Map<String, Recipient> byKey = new LinkedHashMap<>();
    for (KeyText.Line line : KeyText.keyLines(SmallFiles.read(file, 1))) {
      byKey.put(line.text(), Recipient.parse(line.text(), file + ":" + line.number()));
      if (byKey.size() > MAX_RECIPIENTS) {
        throw new Failure(
            "%s lists more than %d keys; let hosts share one, or use --remote, for which they need none"
                .formatted(file, MAX_RECIPIENTS));
      }
    }
    if (byKey.isEmpty()) {
      throw new Failure(file + " lists no key; add the line that tend secret keygen prints");
    }
    return List.copyOf(byKey.values());
  }

  /** It is no error, since one may well write a secret that only the servers are to read. */
  private void warnOfLockOut(Path file, List<Recipient> list) throws Failure {
    List<String> own = keyring.identities().stream().map(Identity::publicKey).toList();
    if (!own.isEmpty() && list.stream().map(Recipient::publicKey).noneMatch(own::contains)) {
      warnings.accept(
          "your key, %s, is not in %s, so it will not open what you encrypt now"
              .formatted(own.getFirst(), file));
    } else if (own.isEmpty()) {
      warnings.accept(
          "you have no key here, so only the owners of those in %s can read what you encrypt now"
              .formatted(file));
    }
  }
}
