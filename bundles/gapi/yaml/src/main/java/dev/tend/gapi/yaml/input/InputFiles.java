package dev.tend.gapi.yaml.input;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.Glob;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.machine.PathWatches.Scope;
import dev.tend.gapi.yaml.syntax.TextDecoder;
import dev.tend.kit.disk.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Every look at the disk that a load takes. Each path is watched before it is looked at. */
public final class InputFiles implements AutoCloseable {
  private static final int MAX_FILE_BYTES = 64 << 20;

  private final GapiContext context;
  private final PathWatchSet files;
  private final PathWatchSet folders;
  private final WorldInputs world;
  private final Map<Path, Bytes> filesRead = new HashMap<>();
  private final boolean forAnotherHost;

  public InputFiles(GapiContext context) {
    this(context, false);
  }

  /** These keep what they read, and take each absolute path for one that only that host can see. */
  public static InputFiles forAnotherHost(GapiContext context) {
    return new InputFiles(context, true);
  }

  public boolean areForAnotherHost() {
    return forAnotherHost;
  }

  /** What this load has read for another host. */
  public Map<Path, Bytes> filesRead() {
    return filesRead;
  }

  private boolean isOnOtherHost(Path file) {
    return forAnotherHost && file.isAbsolute();
  }

  private InputFiles(GapiContext context, boolean forAnotherHost) {
    this.context = context;
    this.forAnotherHost = forAnotherHost;
    files = new PathWatchSet(context, Scope.INPUT);
    folders = new PathWatchSet(context, Scope.CHILDREN);
    world = new WorldInputs(context);
  }

  public WorldInputs world() {
    return world;
  }

  /** The path that a name stands for, when it is written at that place. */
  public static Path resolveSibling(Place place, String name) throws InvalidGraphException {
    try {
      return Path.of(place.file()).resolveSibling(name);
    } catch (InvalidPathException invalid) {
      throw new InvalidGraphException(place, "this cannot name a file: " + invalid.getReason());
    }
  }

  public void beginLoad() {
    files.beginLoad();
    folders.beginLoad();
    world.beginLoad();
    filesRead.clear();
  }

  /** Ends the watches that this load did not need. */
  public void closeUnusedWatches() {
    files.closeUnused();
    folders.closeUnused();
    world.closeUnused();
  }

  /** Watches a file, and the links on the way to it, without reading it. */
  public void watch(Path file) {
    files.add(file);
  }

  /** Whether a file is known not to be there. One that is merely unreadable is not missing. */
  public boolean isMissing(Path file) {
    files.add(file);
    if (isOnOtherHost(file)) {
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
      return Glob.findFiles(start, pattern, folders::add);
    } catch (IOException unreadable) {
      throw new InvalidGraphException(place, "cannot list " + pattern + ": " + why(unreadable));
    } catch (IllegalArgumentException malformed) {
      throw new InvalidGraphException(
          place, "\"" + pattern + "\" is no valid pattern; check its brackets and braces");
    }
  }

  /** Reads a text file that is named at that place. */
  public String readText(Path file, Place place) throws InvalidGraphException {
    return TextDecoder.decode(file.toString(), readBytes(file, place));
  }

  /** Reads a file that is named at that place. */
  public byte[] readBytes(Path file, Place place) throws InvalidGraphException {
    if (isOnOtherHost(file)) {
      throw new InvalidGraphException(place, file + " lies on the other host");
    }
    files.add(file);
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

  /** Reads a file outside a load, for a caller that has checked it. */
  public static byte[] readOutsideLoad(Path file, Place place) throws InvalidGraphException {
    byte[] bytes;
    try (InputStream stream = Streams.open(file)) {
      if (Files.size(file) > MAX_FILE_BYTES) {
        throw tooLarge(file, place);
      }
      // A pipe has no size.
      bytes = stream.readNBytes(MAX_FILE_BYTES + 1);
    } catch (IOException unreadable) {
      throw new InvalidGraphException(place, "cannot read " + file + ": " + why(unreadable));
    }
    if (bytes.length > MAX_FILE_BYTES) {
      throw tooLarge(file, place);
    }
    return bytes;
  }

  private static InvalidGraphException tooLarge(Path file, Place place) {
    return new InvalidGraphException(place, file + " is larger than 64 MiB; split it");
  }

  private static String why(IOException failure) {
    return failure instanceof NoSuchFileException
        ? "there is no such file"
        : Failure.reasonOf(failure);
  }

  @Override
  public void close() {
    files.close();
    folders.close();
    world.close();
  }
}
