package dev.tend.gapi.yaml.input;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.Glob;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.machine.PathWatches.Scope;
import dev.tend.gapi.yaml.syntax.TextDecoder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the files of a graph. Each path is watched before it is read, so no change is missed. */
public final class InputFiles implements AutoCloseable {
  private static final int MAX_FILE_BYTES = 64 << 20;

  private final GapiContext context;
  private final WatchSet watches = new WatchSet();
  private final Signal reload;
  private final WorldInputs world;
  private final Map<Path, Bytes> filesRead = new HashMap<>();
  private final boolean forAnotherHost;

  /**
   * Makes the inputs of one open graph.
   *
   * @param forAnotherHost whether to keep what is read, for sending, and to take each absolute path
   *     for one that only the other host can see
   */
  public InputFiles(GapiContext context, boolean forAnotherHost) {
    this.context = context;
    this.forAnotherHost = forAnotherHost;
    reload = context.inputSignal();
    world = new WorldInputs(context, watches, reload);
  }

  public boolean areForAnotherHost() {
    return forAnotherHost;
  }

  /** What this load has read for another host. */
  public Map<Path, Bytes> filesRead() {
    return filesRead;
  }

  public WorldInputs world() {
    return world;
  }

  /** Resolves a file name against the folder of the file in which it is written. */
  public static Path resolveSibling(Place place, String name) throws InvalidGraphException {
    try {
      return Path.of(place.file()).resolveSibling(name);
    } catch (InvalidPathException invalid) {
      throw new InvalidGraphException(place, "this cannot name a file: " + invalid.getReason());
    }
  }

  /** The graph is watched by the name that the user gave, so that a swapped link is noticed. */
  public void beginLoad(Path graph) {
    watches.beginLoad();
    world.beginLoad();
    filesRead.clear();
    watch(graph, Scope.INPUT);
  }

  /** Call it only after a load that succeeded: one that failed may not have reached every input. */
  public void closeUnusedWatches() {
    watches.closeUnused();
  }

  private void watch(Path path, Scope scope) {
    if (context.watching()) {
      watches.keep(List.of(scope, path.toAbsolutePath()), () -> startWatch(path, scope));
    }
  }

  private @Nullable Subscription startWatch(Path path, Scope scope) {
    try {
      return context.machine().pathWatches().watch(path.toAbsolutePath(), scope, reload);
    } catch (IOException refused) {
      reload.degraded("changes to " + path + " will go unnoticed: " + refused.getMessage());
      return null;
    }
  }

  /** Whether a file is known not to be there. One that is merely unreadable is not missing. */
  public boolean isMissing(Path file) {
    watch(file, Scope.INPUT);
    if (forAnotherHost && file.isAbsolute()) {
      return true;
    }
    try {
      context.declareInput(file);
      return Files.notExists(file);
    } catch (Failure reportedWhenItIsRead) {
      return false;
    }
  }

  /** The files that a pattern matches, sorted. A relative one starts at the place's folder. */
  public List<Path> glob(String pattern, Place place) throws InvalidGraphException {
    if (forAnotherHost && pattern.startsWith("/")) {
      return List.of();
    }
    try {
      Path start = resolveSibling(place, pattern.startsWith("/") ? "/" : "");
      return Glob.findFiles(start, pattern, folder -> watch(folder, Scope.CHILDREN));
    } catch (IOException unreadable) {
      throw new InvalidGraphException(place, "cannot list " + pattern + ": " + why(unreadable));
    } catch (IllegalArgumentException malformed) {
      throw new InvalidGraphException(
          place, "\"" + pattern + "\" is no valid pattern; check its brackets and braces");
    }
  }

  /** Reads a file as text. An error is reported at the place that names it. */
  public String readText(Path file, Place place) throws InvalidGraphException {
    return TextDecoder.decode(file.toString(), readBytes(file, place));
  }

  public byte[] readBytes(Path file, Place place) throws InvalidGraphException {
    if (forAnotherHost && file.isAbsolute()) {
      throw new InvalidGraphException(place, file + " lies on the other host");
    }
    watch(file, Scope.INPUT);
    byte[] bytes;
    try {
      bytes = context.readInput(file, MAX_FILE_BYTES);
    } catch (Failure refused) {
      throw new InvalidGraphException(place, refused.message());
    } catch (IOException unreadable) {
      throw new InvalidGraphException(place, "cannot read " + file + ": " + why(unreadable));
    }
    if (forAnotherHost) {
      filesRead.put(file, Bytes.copyOf(bytes));
    }
    return bytes;
  }

  /** Reads a graph's text when no GAPI context exists. The caller has checked who may write it. */
  public static String readOutsideLoad(Path file) throws InvalidGraphException {
    byte[] bytes;
    try (InputStream stream = openWithoutBlocking(file)) {
      bytes = stream.readNBytes(MAX_FILE_BYTES + 1);
    } catch (IOException unreadable) {
      throw new InvalidGraphException(
          Place.NOWHERE, "cannot read " + file + ": " + why(unreadable));
    }
    if (bytes.length > MAX_FILE_BYTES) {
      throw new InvalidGraphException(Place.NOWHERE, file + " is larger than 64 MiB; split it");
    }
    return TextDecoder.decode(file.toString(), bytes);
  }

  /**
   * Refuses a named FIFO or a device, since opening one can block beyond any interrupt. A shell's
   * pipe, as behind /dev/stdin, has no real path, and opens at once.
   */
  private static InputStream openWithoutBlocking(Path file) throws IOException {
    if (Files.readAttributes(file, BasicFileAttributes.class).isOther() && hasRealPath(file)) {
      throw new FileSystemException(file.toString(), null, "it is not a regular file");
    }
    return Files.newInputStream(file);
  }

  private static boolean hasRealPath(Path file) {
    try {
      return Files.exists(file.toRealPath());
    } catch (IOException _) {
      return false;
    }
  }

  private static String why(IOException failure) {
    return failure instanceof NoSuchFileException
        ? "there is no such file"
        : Failure.reasonOf(failure);
  }

  @Override
  public void close() {
    watches.close();
  }
}
