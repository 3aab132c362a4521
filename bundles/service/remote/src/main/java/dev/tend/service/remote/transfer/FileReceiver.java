package dev.tend.service.remote.transfer;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Sha256;
import dev.tend.kit.disk.FileTrees;
import dev.tend.service.remote.protocol.Message;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps the child's working folder equal to the initiator's manifest. Each content is stored once,
 * under its key, and hard-linked into place. Only one thread may use it.
 */
public final class FileReceiver {
  private final Path work;
  private final Path kept;
  private final Path blobs;
  private final Path draft;
  private final Set<Path> verified = new HashSet<>();
  private List<ManifestItem> offered = new ArrayList<>();
  private Map<String, ManifestItem> inPlace = Map.of();
  private final Set<String> keptKeys = new HashSet<>();

  /** Both folders are on one file system, and only this user can enter them. */
  public FileReceiver(Path work, Path kept) throws IOException {
    this.work = work;
    this.kept = Files.createDirectories(kept);
    blobs = Files.createDirectories(work.resolve("blobs"));
    draft = work.resolve("arriving");
  }

  public void addItem(Message item) throws Failure {
    offered.add(ManifestItem.of(item));
  }

  public void append(Bytes chunk) throws IOException {
    Files.write(draft, chunk.toArray(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  /** A file that was edited on its way does not match its key, and is requested again. */
  public void store(String key) throws IOException {
    append(Bytes.EMPTY);
    if (matches(draft, key)) {
      Files.setAttribute(draft, "unix:mode", ManifestItem.modeIn(key));
      verified.add(Files.move(draft, blobOf(key), StandardCopyOption.ATOMIC_MOVE));
    }
    Files.deleteIfExists(draft);
  }

  private Path blobOf(String key) {
    return (keptKeys.contains(key) ? kept : blobs).resolve(key);
  }

  private static boolean matches(Path file, String key) throws IOException {
    return key.startsWith(Sha256.hex(Files.newInputStream(file)) + "-");
  }

  /** Puts the items since the last call in place, or else gives the keys of missing content. */
  public List<String> applyOffer() throws IOException {
    Map<String, ManifestItem> wanted = new HashMap<>();
    List<ManifestItem> changes = new ArrayList<>();
    keptKeys.clear();
    for (ManifestItem item : offered) {
      wanted.put(item.path(), item);
      if (item.type() == ManifestItem.Type.KEPT) {
        keptKeys.add(item.content());
      }
      if (!item.equals(inPlace.get(item.path()))) {
        changes.add(item);
      }
    }
    offered = new ArrayList<>();
    Set<String> lacking = new LinkedHashSet<>();
    for (ManifestItem item : changes) {
      if (item.isFile() && !has(item.content())) {
        lacking.add(item.content());
      }
    }
    if (lacking.isEmpty()) {
      layOut(changes, wanted);
    }
    return List.copyOf(lacking);
  }

  private boolean has(String key) throws IOException {
    Path blob = blobOf(key);
    return Files.exists(blob) && (verified.contains(blob) || matches(blob, key));
  }

  private void layOut(List<ManifestItem> changes, Map<String, ManifestItem> wanted)
      throws IOException {
    changes.sort(
        Comparator.comparing((ManifestItem item) ->
                item.type() != ManifestItem.Type.FOLDER && inPlace.containsKey(item.path()))
            .thenComparing(ManifestItem::type)
            .thenComparing(ManifestItem::path));
    for (ManifestItem item : changes) {
      place(item);
    }
    for (String path : inPlace.keySet()) {
      if (!wanted.containsKey(path) && isReal(work.resolve(path).resolveSibling(""))) {
        FileTrees.delete(work.resolve(path));
      }
    }
    inPlace = wanted;
    dropUnused(kept);
    dropUnused(blobs);
  }

  /** A folder that has become a link must not lead a deletion elsewhere. */
  private boolean isReal(Path folder) throws IOException {
    return Files.isDirectory(folder)
        && folder.toRealPath().equals(work.toRealPath().resolve(work.relativize(folder)));
  }

  private void place(ManifestItem item) throws IOException {
    Path path = work.resolve(item.path());
    boolean wasFolder = Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
    if (wasFolder != (item.type() == ManifestItem.Type.FOLDER)) {
      FileTrees.delete(path);
    }
    if (item.type() == ManifestItem.Type.FOLDER) {
      Files.setAttribute(
          Files.createDirectories(path), "unix:mode", Integer.parseInt(item.content(), 8));
      return;
    }
    if (item.isFile() && isShared(path.resolveSibling(""))) {
      // In a folder that others can write to, the file kind refuses hard links as possibly planted.
      Files.copy(blobOf(item.content()), draft, StandardCopyOption.COPY_ATTRIBUTES);
    } else if (item.isFile()) {
      Files.createLink(draft, blobOf(item.content()));
    } else {
      Files.createSymbolicLink(draft, Path.of(item.content()));
    }
    Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
    // A rename between two links to one file leaves both.
    Files.deleteIfExists(draft);
  }

  private static boolean isShared(Path folder) throws IOException {
    return ((Integer) Files.getAttribute(folder, "unix:mode") & 0022) != 0;
  }

  private void dropUnused(Path folder) throws IOException {
    try (DirectoryStream<Path> all = Files.newDirectoryStream(folder)) {
      for (Path blob : all) {
        if (Files.getAttribute(blob, "unix:nlink").equals(1)) {
          Files.delete(blob);
          verified.remove(blob);
        }
      }
    } catch (NoSuchFileException _) {
      // Another child on this host has deleted the same file.
    }
  }
}
