package dev.tend.resource.archive;

import dev.tend.api.Failure;
import dev.tend.api.Sha256;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.DiskEntries;
import dev.tend.kit.disk.FileOwnership;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The folder that is unpacked into. Below it no link is followed. One folder is open at a time. */
final class TargetFolder implements AutoCloseable {
  /** What is at a name. It has no status if nothing is there. */
  record Found(TypeAndContent typeAndContent, Optional<Status> status) {
    String access() {
      return status.map(FileOwnership::encodeAccess).orElse("");
    }
  }

  private final Path root;
  private final Disk disk;
  private @Nullable Folder open;
  private String openName = "";

  TargetFolder(Path root, Disk disk) {
    this.root = root;
    this.disk = disk;
  }

  Found examine(String name, ChecksumCache checksums) throws IOException {
    try (Entry entry = find(name).orElse(null)) {
      if (entry == null) {
        return new Found(TypeAndContent.NOTHING, Optional.empty());
      }
      String content =
          switch (entry.status().type()) {
            case FILE -> checksums.of(entry, Sha256.newDigest()).hex();
            case LINK -> entry.target();
            case FOLDER, FIFO, SOCKET, DEVICE -> "";
          };
      return new Found(
          new TypeAndContent(entry.status().type() + " " + content), Optional.of(entry.status()));
    }
  }

  /** The paths of what a folder holds, relative to the root. */
  List<String> children(String name) throws Failure {
    try (Entry entry = find(name).orElse(null)) {
      String prefix = name.isEmpty() ? "" : name + "/";
      return entry instanceof Folder folder
          ? folder.names().stream().map(prefix::concat).toList()
          : List.of();
    }
  }

  /** The stream stays usable after this is closed. */
  InputStream read(String name) throws Failure {
    try (Entry entry = find(name).orElseThrow(() -> gone(name))) {
      return entry.read();
    }
  }

  void makeFolder(String name, Access access) throws Failure {
    parent(name).makeFolder(lastPart(name), access).close();
  }

  void makeLink(String name, String target, Access access) throws Failure {
    parent(name).makeLink(lastPart(name), target, access);
  }

  /** Commit or close the draft before using a name in another folder. */
  Draft draft(String name, InputStream content, Access access) throws IOException {
    return parent(name).draft(lastPart(name), content, access);
  }

  void remove(String name) throws Failure {
    parent(name).remove(lastPart(name));
  }

  void sync() throws Failure, InterruptedException {
    try (Entry entry = (Files.exists(root) ? find("") : disk.follow(above())).orElse(null)) {
      if (entry instanceof Folder folder) {
        folder.syncAll();
      }
    }
  }

  private Optional<Entry> find(String name) throws Failure {
    if (name.isEmpty()) {
      return disk.follow(root);
    }
    Folder folder = openParent(name);
    return folder == null ? Optional.empty() : folder.find(lastPart(name));
  }

  private Folder parent(String name) throws Failure {
    return Optional.ofNullable(openParent(name)).orElseThrow(() -> gone(name));
  }

  /** Opens the folder that holds the name. Null if anything on the way is no folder. */
  private @Nullable Folder openParent(String name) throws Failure {
    String wanted = name.isEmpty() ? ".." : UnpackedEntry.parentOf(name);
    if (open != null && openName.equals(wanted)) {
      return open;
    }
    close();
    Entry here =
        (name.isEmpty() ? disk.follow(above()) : DiskEntries.findBelow(disk.follow(root), wanted))
            .orElse(null);
    if (here instanceof Folder folder) {
      open = folder;
      openName = wanted;
    } else if (here != null) {
      here.close();
    }
    return open;
  }

  private Path above() {
    return Objects.requireNonNull(root.getParent());
  }

  private String lastPart(String name) {
    return name.isEmpty()
        ? String.valueOf(root.getFileName())
        : name.substring(name.lastIndexOf('/') + 1);
  }

  private Failure gone(String name) {
    return new Failure(root.resolve(name) + " or its folder has just gone; try again");
  }

  @Override
  public void close() {
    if (open != null) {
      open.close();
      open = null;
    }
  }
}
