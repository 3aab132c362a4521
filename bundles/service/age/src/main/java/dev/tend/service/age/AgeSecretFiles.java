package dev.tend.service.age;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.SecretSource;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.control.spi.SecretService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Consumer;

/** Encrypts, edits and rekeys files. A link stays, and the file that it leads to is changed. */
record AgeSecretFiles(
    Disk disk, AgeKeyring keyring, RecipientFinder recipients, Consumer<String> warnings)
    implements SecretService.SecretFiles {

  @Override
  public void encrypt(Path file, SecretService.ClearText text)
      throws IOException, InterruptedException {
    Path real = SecretPaths.withoutLinks(file);
    Bytes old = contentOf(real);
    if (old.size() > 0 && !AgeFile.looksEncrypted(old.toArray())) {
      throw new Failure(
          "%1$s exists and is not encrypted, so it is not overwritten; to encrypt it: tend secret encrypt NEW.age < %1$s"
              .formatted(file));
    }
    List<Recipient> list = recipients.of(real);
    Bytes secret = text.read();
    requireStorable(secret, file);
    replace(real, AgeFile.encrypt(secret, list, true));
  }

  @Override
  public boolean edit(Path file, Map<String, String> environment)
      throws IOException, InterruptedException {
    Path real = SecretPaths.withoutLinks(file);
    Bytes old = contentOf(real);
    AgeFile parsed = old.size() == 0 ? null : AgeFile.parse(file.toString(), old.toArray());
    Bytes before = parsed == null ? Bytes.EMPTY : keyring.open(file.toString(), parsed);
    List<Recipient> list = recipients.of(real);
    Bytes after;
    try (MemoryFolder folder = MemoryFolder.create(MemoryFolder.candidates(environment))) {
      after = new TextEditor(environment, folder.path()).edit(SecretPaths.stemOf(real), before);
    }
    if (asSecret(after).equals(asSecret(before))) {
      return false;
    }
    requireStorable(after, file);
    Bytes encrypted = AgeFile.encrypt(after, list, parsed == null || parsed.isArmored());
    if (!contentOf(real).equals(old)) {
      throw new Failure(
          "%s was changed while you edited it, and is left as it is; your text is encrypted in %s, so merge the two and delete that"
              .formatted(file, saveBeside(real, encrypted)));
    }
    replace(real, encrypted);
    return true;
  }

  @Override
  public List<Path> rekey(List<Path> paths)
      throws IOException, InvalidGraphException, InterruptedException {
    List<Path> files = SecretPaths.findAll(paths);
    Map<Path, Bytes> read = new HashMap<>();
    SequencedSet<String> problems = new LinkedHashSet<>();
    try (FileDrafts drafts = new FileDrafts(disk)) {
      for (Path file : files) {
        try {
          Path real = SecretPaths.withoutLinks(file);
          byte[] content = SmallFiles.read(file, AgeFile.MAX_MEBIBYTES);
          read.put(real, Bytes.copyOf(content));
          AgeFile parsed = AgeFile.parse(file.toString(), content);
          Bytes secret = keyring.open(file.toString(), parsed);
          drafts.add(real, AgeFile.encrypt(secret, recipients.of(real), parsed.isArmored()));
        } catch (Failure e) {
          problems.add(e.message());
        }
      }
      for (Map.Entry<Path, Bytes> file : read.entrySet()) {
        if (!contentOf(file.getKey()).equals(file.getValue())) {
          problems.add(file.getKey() + " has just changed; try again");
        }
      }
      if (!problems.isEmpty()) {
        problems.add(problems.removeLast() + "; no file was changed");
        throw new InvalidGraphException(
            problems.stream().map(text -> new Problem(Place.NOWHERE, text)).toList());
      }
      drafts.commit();
    }
    return files;
  }

  private static Bytes contentOf(Path file) throws Failure {
    return Files.exists(file, LinkOption.NOFOLLOW_LINKS)
        ? Bytes.copyOf(SmallFiles.read(file, AgeFile.MAX_MEBIBYTES))
        : Bytes.EMPTY;
  }

  /** What a graph gets from the text, to which the line break that an editor adds means nothing. */
  private static Bytes asSecret(Bytes content) {
    Optional<String> text = content.text();
    return text.isPresent() ? Bytes.utf8(SecretSource.secretIn(text.get())) : content;
  }

  private static void requireStorable(Bytes secret, Path file) throws Failure {
    if (asSecret(secret).size() == 0) {
      throw new Failure("the secret is empty, so " + file + " is not written");
    } else if (secret.size() > SecretService.MAX_BYTES) {
      throw new Failure("the secret is larger than 16 MiB, so " + file + " is not written");
    }
  }

  private void replace(Path file, Bytes content) throws IOException, InterruptedException {
    FileDrafts.makeFolderOf(file);
    try (FileDrafts drafts = new FileDrafts(disk)) {
      drafts.add(file, content);
      drafts.commit();
    }
    if (!SecretPaths.hasUsualEnding(file)) {
      warnings.accept(file + " does not end in .age, so tend secret rekey will not find it");
    }
  }

  private Path saveBeside(Path file, Bytes content) throws IOException, InterruptedException {
    FileDrafts.makeFolderOf(file);
    try (FileDrafts drafts = new FileDrafts(disk)) {
      for (int number = 1; ; number++) {
        Path copy = file.resolveSibling(SecretPaths.stemOf(file) + ".edited-" + number + ".age");
        if (drafts.createIfMissing(copy, content, Access.KEEP)) {
          return copy;
        }
      }
    }
  }
}
