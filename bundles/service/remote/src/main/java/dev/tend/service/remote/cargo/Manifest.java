package dev.tend.service.remote.cargo;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** All that one child should have, and where the content comes from. */
public final class Manifest {
  /** In a child's working folder: the initiator's files, under their absolute paths. */
  public static final String FILES = "files";

  /** A link to the graph's folder among them. */
  public static final String GRAPH = "graph";

  public static final String DEPLOY = "deploy";
  public static final String CREDENTIALS = "credentials";
  private static final int MOST_ITEMS = 500_000;

  /** Opens a file's content. */
  interface Content {
    InputStream open() throws IOException;
  }

  final SortedMap<String, Item> items = new TreeMap<>();
  final Map<String, Content> contents = new HashMap<>();

  private final Digests digests;

  Manifest(Digests digests) {
    this.digests = digests;
    put(new Item(FILES, Item.Type.FOLDER, "700"));
    put(new Item(DEPLOY, Item.Type.FOLDER, "700"));
  }

  public static String placeOf(Path file) {
    return Path.of(FILES + file.toAbsolutePath().normalize()).toString();
  }

  void put(Item item) {
    items.put(item.path(), item);
    for (Path above = Path.of(item.path()).getParent(); above != null; above = above.getParent()) {
      Item there = items.get(above.toString());
      if (there != null && there.type() == Item.Type.FOLDER) {
        break;
      }
      items.put(above.toString(), new Item(above.toString(), Item.Type.FOLDER, "700"));
    }
  }

  void addPrivate(String place, Bytes content) throws IOException {
    // It may also be part of a source, whose modes are copied.
    Item known = items.get(place);
    int mode = known != null && known.isFile() ? Item.modeIn(known.content()) : 0600;
    String key = Item.key(Digests.of(content.stream()), mode);
    contents.put(key, content::stream);
    put(new Item(place, Item.Type.PRIVATE, key));
  }

  void addKept(String place, Path file, int mode) throws IOException {
    String key = Item.key(digests.of(file), mode | 0400);
    contents.put(key, () -> Files.newInputStream(file));
    put(new Item(place, Item.Type.KEPT, key));
  }

  /** A link is followed only if it is the source itself. */
  void addSource(Path source) throws Failure {
    Deque<Path> ahead = new ArrayDeque<>(List.of(source));
    while (!ahead.isEmpty()) {
      Path path = ahead.pop();
      try {
        add(path, !path.equals(source) && Files.isSymbolicLink(path), ahead);
      } catch (NoSuchFileException _) {
        // The child says that it is missing.
      } catch (IOException | UncheckedIOException e) {
        // Were it left out, the host would delete its copy.
        throw new Failure(
            path + " cannot be read here; make it readable, or move it out of " + source);
      }
      if (items.size() > MOST_ITEMS) {
        throw new Failure(
            "with " + source + ", the graph names more than 500,000 files; send an archive");
      }
    }
  }

  private void add(Path path, boolean link, Deque<Path> ahead) throws IOException {
    if (link) {
      put(new Item(placeOf(path), Item.Type.LINK, Files.readSymbolicLink(path).toString()));
      return;
    }
    int mode = (Integer) Files.getAttribute(path, "unix:mode") & 07777;
    if (Files.isDirectory(path)) {
      try (Stream<Path> children = Files.list(path)) {
        children.forEach(ahead::push);
      }
      put(new Item(placeOf(path), Item.Type.FOLDER, Integer.toOctalString(mode | 0700)));
    } else if (Files.isRegularFile(path)) {
      addKept(placeOf(path), path, mode);
    }
  }
}
