package dev.tend.resource.download;

import dev.tend.api.Failure;
import dev.tend.api.Sha256;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.Checksum;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** The place of the downloaded file. */
record TargetFile(Path path, Disk disk) {
  /** Runs between writing the content and giving it the file's name. */
  @FunctionalInterface
  interface LastStep {
    void run() throws IOException, InterruptedException;
  }

  Path folder() {
    return Objects.requireNonNull(path.getParent());
  }

  boolean hasFolder() throws Failure {
    try (Entry folder = disk.follow(folder()).orElse(null)) {
      return folder instanceof Folder;
    }
  }

  Optional<Status> status() throws Failure {
    try (Entry entry = disk.find(path).orElse(null)) {
      return Optional.ofNullable(entry).map(Entry::status);
    }
  }

  InputStream read() throws Failure {
    try (Entry entry = existing()) {
      return entry.read();
    }
  }

  Checksum checksum() throws IOException {
    return new Checksum(Sha256.hex(read()));
  }

  boolean has(Checksum checksum) throws IOException {
    return Checksum.of(read(), checksum.newDigest()).equals(checksum);
  }

  void setAccess(Access access) throws Failure, InterruptedException {
    try (Entry entry = existing()) {
      entry.setAccess(access);
      entry.sync();
    }
  }

  void replace(InputStream content, Access access, LastStep last)
      throws IOException, InterruptedException {
    try (Folder folder = openFolder()) {
      try (Draft draft = folder.draft(name(), content, access)) {
        last.run();
        draft.commit();
      }
      folder.sync();
    }
  }

  void remove() throws Failure, InterruptedException {
    try (Folder folder = openFolder()) {
      folder.remove(name());
      folder.sync();
    }
  }

  private String name() {
    return String.valueOf(path.getFileName());
  }

  private Entry existing() throws Failure {
    return disk.find(path).orElseThrow(() -> new Failure(path + " has just gone; try again"));
  }

  private Folder openFolder() throws Failure {
    Optional<Entry> entry = disk.follow(folder());
    if (entry.orElse(null) instanceof Folder folder) {
      return folder;
    }
    entry.ifPresent(Entry::close);
    throw new Failure("the folder " + folder() + " does not exist; create it first").untouched();
  }
}
