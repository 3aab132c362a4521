package dev.tend.resource.download;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Sha256;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.Checksum;
import dev.tend.kit.disk.DiskEntries;
import dev.tend.kit.disk.StateFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** The file that a download goes into. */
record TargetFile(Path path, Disk disk, StateFile receiptFile) {
  /**
   * What was last fetched into the file. Without a declared checksum, only this tells the fetched
   * file from an edited one.
   *
   * @param url a digest, since the URL may hold a secret
   */
  record Receipt(Checksum url, Checksum content) {}

  /** Runs between writing the content and giving it the file's name. */
  interface BeforeCommit {
    void run() throws IOException, InterruptedException;
  }

  static TargetFile of(DownloadSpec want, Context context) {
    Path path = want.path().normalize();
    // When a resource gets a new path, the old file still needs its receipt to be undone.
    StateFile receiptFile = new StateFile(context, "receipt-" + Sha256.hex(path.toString()));
    return new TargetFile(path, context.machine().disk(), receiptFile);
  }

  /** A damaged receipt counts as none. */
  Optional<Receipt> receipt() throws IOException {
    String[] words = receiptFile.read().orElse(Bytes.EMPTY).lossyText().split(" ", -1);
    try {
      return words.length == 2
          ? Optional.of(new Receipt(Checksum.parse(words[0]), Checksum.parse(words[1])))
          : Optional.empty();
    } catch (IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  void writeReceipt(Checksum url, Checksum content) throws IOException, InterruptedException {
    receiptFile.write(Bytes.utf8(url + " " + content));
  }

  Path folder() {
    return Objects.requireNonNull(path.getParent());
  }

  boolean hasFolder() throws Failure {
    try (Entry entry = disk.follow(folder()).orElse(null)) {
      return entry instanceof Folder;
    }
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
