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
import dev.tend.kit.disk.DiskEntries;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** The file that a download goes into. */
record TargetFile(Path path, Disk disk) {
  /** Runs between writing the content and giving it the file's name. */
  @FunctionalInterface
  interface BeforeCommit {
    void run() throws IOException, InterruptedException;
  }

  Path folder() {
    return Objects.requireNonNull(path.getParent());
  }

  boolean hasFolder() throws Failure {
    return DiskEntries.statusOf(disk.follow(folder()))
        .filter(it -> it.type() == Status.Type.FOLDER)
        .isPresent();
  }

  String noFolder() {
    return "the folder " + folder() + " does not exist; create it first";
  }

  Optional<Status> status() throws Failure {
    return DiskEntries.statusOf(disk.find(path));
  }

  InputStream read() throws Failure {
    try (Entry entry = existing()) {
      return entry.read();
    }
  }

  Checksum checksum() throws IOException {
    return new Checksum(Sha256.hex(read()));
  }

  boolean hasChecksum(Checksum checksum) throws IOException {
    return Checksum.of(read(), checksum.newDigest()).equals(checksum);
  }

  void setAccess(Access access) throws Failure, InterruptedException {
    try (Entry entry = existing()) {
      entry.setAccess(access);
      entry.sync();
    }
  }

  void replace(InputStream content, Access access, BeforeCommit beforeCommit)
      throws IOException, InterruptedException {
    try (Folder folder = openFolder()) {
      try (Draft draft = folder.draft(name(), content, access)) {
        beforeCommit.run();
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
    return DiskEntries.openFolder(folder(), disk)
        .orElseThrow(() -> new Failure(noFolder()).untouched());
  }
}
