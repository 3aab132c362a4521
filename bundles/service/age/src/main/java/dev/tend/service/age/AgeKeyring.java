package dev.tend.service.age;

import static java.util.stream.Collectors.joining;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.gapi.Keyring;
import dev.tend.control.spi.SecretService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Opens files with the keys that are on disk at the time, so a replaced key counts at once. */
final class AgeKeyring implements Keyring {
  private record Attempt(Bytes encrypted, List<Identity> keys, Optional<Bytes> secret) {}

  private final List<Path> files;
  private final boolean areGiven;
  private final boolean mayLackKey;
  private final IdentityFileReader reader;

  /** By the file's name. Each reload, and each host of an inventory, asks for the same files. */
  private final Map<String, Attempt> lastAttempts = new HashMap<>();

  AgeKeyring(SecretService.Identities identities, IdentityFileReader reader, boolean onlyExamines) {
    this.reader = reader;
    areGiven = !identities.given().isEmpty();
    mayLackKey = onlyExamines && !areGiven;
    files =
        areGiven
            ? identities.given()
            : identities.prefix().stream().map(it -> it.resolve(SecretService.PREFIX_KEY)).toList();
  }

  @Override
  public List<Path> keyFiles() {
    return mayLackKey
        ? List.of()
        : files.stream().filter(file -> !SmallFiles.isDescriptor(file)).toList();
  }

  @Override
  public synchronized Optional<Bytes> decrypt(String name, Bytes encrypted) throws Failure {
    List<Identity> keys = identities();
    Attempt last = lastAttempts.get(name);
    if (last == null || !last.encrypted().equals(encrypted) || !last.keys().equals(keys)) {
      last = new Attempt(encrypted, keys, AgeFile.parse(name, encrypted.toArray()).decrypt(keys));
      lastAttempts.put(name, last);
    }
    if (last.secret().isEmpty() && !mayLackKey) {
      throw noKeyFor(name, keys);
    }
    return last.secret();
  }

  /** Fails unless a key opens the file. */
  Bytes open(String name, AgeFile file) throws Failure {
    List<Identity> keys = identities();
    return file.decrypt(keys).orElseThrow(() -> noKeyFor(name, keys));
  }

  /** None if no key is given and the prefix has none. */
  List<Identity> identities() throws Failure {
    List<Identity> keys = new ArrayList<>();
    for (Path file : files) {
      try {
        if (areGiven || !Files.notExists(file)) {
          keys.addAll(reader.read(file));
        }
      } catch (Failure unusable) {
        if (!mayLackKey) {
          throw unusable;
        }
      }
    }
    return keys;
  }

  private Failure noKeyFor(String name, List<Identity> keys) {
    String where = files.stream().map(Path::toString).collect(joining(", "));
    String cure = "to " + RecipientFinder.NAME + ", and have someone who can read the secret run";
    if (keys.isEmpty()) {
      return new Failure(
          "%s is encrypted, and there is no key%s; give --identity FILE, or make a key with tend secret keygen, add what that prints %s tend secret rekey"
              .formatted(name, where.isEmpty() ? "" : " in " + where, cure));
    }
    return new Failure(
        "%s is not encrypted to the key in %s; add its public key, %s, %s tend secret rekey, or replace the secret with tend secret encrypt"
            .formatted(
                name,
                where,
                keys.stream().map(Identity::publicKey).collect(joining(" or ")),
                cure));
  }
}
