package dev.tend.service.age;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes files beside their places, and moves them there only once all have been written. */
final class FileDrafts implements AutoCloseable {
  private final Disk disk;
  private final Map<Path, Folder> folders = new HashMap<>();
  private final List<Draft> drafts = new ArrayList<>();

  FileDrafts(Disk disk) {
    this.disk = disk;
  }

  /** Only the folder itself gets the attributes, and not those above it. */
  static void makeFolderOf(Path file, FileAttribute<?>... attributes) throws Failure {
    Path folder = file.toAbsolutePath().resolveSibling("");
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder.resolveSibling(""));
        Files.createDirectories(folder, attributes);
      }
    } catch (IOException e) {
      throw new Failure("cannot make the folder " + folder + ": " + Failure.reasonOf(e));
    }
  }

  /** The file keeps its mode and its owner. */
  void add(Path file, Bytes content) throws IOException {
    drafts.add(folderOf(file).draft(file.getFileName().toString(), content.stream(), Access.KEEP));
  }

  /** Whatever is slow, or can run out of room, comes before the first file is replaced. */
  void commit() throws Failure, InterruptedException {
    for (Draft draft : drafts) {
      draft.sync();
    }
    for (Draft draft : drafts) {
      draft.commit();
    }
    for (Folder folder : folders.values()) {
      folder.sync();
    }
  }

  /** Writes a file at once. Returns false if the name is taken. */
  boolean createIfMissing(Path file, Bytes content, Access access)
      throws IOException, InterruptedException {
    Folder folder = folderOf(file);
    try (Draft draft = folder.draftNew(file.getFileName().toString(), content.stream(), access)) {
      boolean created = draft.commitIfAbsent();
      folder.sync();
      return created;
    }
  }

  private Folder folderOf(Path file) throws IOException {
    Path path = file.toAbsolutePath().resolveSibling("").toRealPath();
    Folder known = folders.get(path);
    if (known != null) {
      return known;
    }
    Entry found = disk.follow(path).orElseThrow(() -> new Failure(path + " is gone"));
    if (!(found instanceof Folder folder)) {
      found.close();
      throw new Failure(path + " is not a folder");
    }
    folders.put(path, folder);
    return folder;
  }

  @Override
  public void close() {
    drafts.forEach(Draft::close);
    folders.values().forEach(Folder::close);
  }
}
