package dev.tend.engine.input;

import dev.tend.api.Failure;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.Status;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds and reads the inputs of one graph. The owners of the graph's file and of the folders above
 * it can replace the graph, so they are trusted with its other inputs too.
 */
final class InputFinder {
  private final Machine machine;
  private final String argument;
  private volatile Set<Long> authors = Set.of();
  private volatile @Nullable Path graph;

  /** A pipe can be read only once, and a load may be repeated. */
  private final Map<Path, byte[]> piped = new ConcurrentHashMap<>();

  /** The argument is what the user gave as the graph, which need not be a path. */
  InputFinder(Machine machine, String argument) {
    this.machine = machine;
    this.argument = argument;
  }

  /** The graph's file or folder, once there has been one. Whoever owns it at first is trusted. */
  Optional<Path> graph() {
    if (graph == null && !argument.isEmpty() && new File(argument).exists()) {
      graph = Path.of(argument).toAbsolutePath();
      trustGraphsOwners();
    }
    return Optional.ofNullable(graph);
  }

  /** Call it only once the graph has passed under its earlier owners, whom this replaces. */
  void trustGraphsOwners() {
    Path file = graph;
    try {
      Set<Long> owners = new HashSet<>();
      for (Path at = file == null ? null : file.toRealPath(); at != null; at = at.getParent()) {
        owners.add(Integer.toUnsignedLong((Integer) Files.getAttribute(at, "unix:uid")));
      }
      authors = owners;
    } catch (IOException _) {
      // It is a pipe, or an editor has moved it away for a moment.
    }
  }

  /** Fails if a stranger could have supplied it. */
  @Nullable Entry find(Path path) throws Failure {
    return machine.disk().followInput(path, authors).orElse(null);
  }

  @Nullable Entry find(Path path, boolean obeyed) throws Failure {
    return obeyed ? find(path) : machine.disk().follow(path).orElse(null);
  }

  Optional<String> beingWritten(Entry file) throws Failure {
    return machine.disk().beingWritten(file);
  }

  /** Reads the entry that was found for the file. Opening a named FIFO could block for ever. */
  byte[] read(Path file, @Nullable Entry entry, int mostBytes) throws IOException {
    if (entry == null) {
      return readDescriptor(file, mostBytes);
    }
    if (entry.status().type() != Status.Type.FILE) {
      boolean folder = entry.status().type() == Status.Type.FOLDER;
      throw new FileSystemException(
          file.toString(), null, folder ? "it is a directory" : "it is not a regular file");
    }
    if (entry.status().size() > mostBytes) {
      throw tooLarge(file, mostBytes);
    }
    return readAll(file, entry.read(), mostBytes);
  }

  /** A shell's pipe or here-document has no name but that of one of Tend's descriptors. */
  private byte[] readDescriptor(Path file, int mostBytes) throws IOException {
    String name = file.toAbsolutePath().toString();
    if (!name.matches("/dev/stdin|(/dev|/proc/(self|\\d+))/fd/\\d+")) {
      throw new NoSuchFileException(file.toString());
    }
    byte[] bytes = piped.get(file);
    if (bytes == null) {
      bytes = readAll(file, Files.newInputStream(file), mostBytes);
      piped.put(file, bytes);
    }
    return bytes;
  }

  private static byte[] readAll(Path file, InputStream stream, int mostBytes) throws IOException {
    try (stream) {
      byte[] bytes = stream.readNBytes(mostBytes);
      if (stream.read() >= 0) {
        throw tooLarge(file, mostBytes);
      }
      return bytes;
    }
  }

  private static Failure tooLarge(Path file, int mostBytes) {
    String size = mostBytes % (1 << 20) == 0 ? (mostBytes >> 20) + " MiB" : mostBytes + " bytes";
    return new Failure(file + " is larger than " + size + "; split it");
  }
}
