package dev.tend.linux.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** The disk of Linux 4.11 and later with glibc 2.30 and later. It needs {@code /proc}. */
public final class LinuxDisk implements Disk {
  /** What watches have seen of writers. */
  public interface WatchedWrites {
    /** Whether the file at a path without links has been written to, and not closed since. */
    default boolean isUnclosed(String path, boolean empty) {
      return false;
    }
  }

  private static final String UMASK = "\nUmask:\t";

  private final WriterDetector writers;
  private volatile int umask = -1;

  /** A disk that has no watches to ask about writers. */
  public LinuxDisk() {
    this(new WatchedWrites() {});
  }

  public LinuxDisk(WatchedWrites watched) {
    writers = new WriterDetector(watched);
  }

  @Override
  public void replace(Path file, Bytes content, Access access)
      throws IOException, InterruptedException {
    String path = absolute(file);
    try (Entry parent = PathResolver.follow(FileNames.parent(path))) {
      if (!(parent instanceof Folder folder)) {
        throw new Failure("cannot write " + path + ": its folder does not exist; make that first")
            .untouched();
      }
      try (Draft draft = folder.draft(FileNames.last(path), content.stream(), access)) {
        draft.commit();
      }
      folder.sync();
    }
  }

  @Override
  public Optional<Entry> find(Path path) throws Failure {
    return Optional.ofNullable(PathResolver.find(absolute(path)));
  }

  @Override
  public Optional<Entry> follow(Path path) throws Failure {
    return Optional.ofNullable(PathResolver.follow(absolute(path)));
  }

  @Override
  public Optional<Entry> followInput(Path path, Set<Long> authors) throws Failure {
    String input = absolute(path);
    return Optional.ofNullable(PathResolver.walk(input, true, new InputTrust(input, authors)));
  }

  @Override
  public Optional<String> beingWritten(Entry file) throws Failure {
    return writers.reasonToWait((PinnedEntry) file);
  }

  @Override
  public boolean isOpenOnlyForAppending(Entry file) {
    return writers.onlyAppendTo((PinnedEntry) file);
  }

  @Override
  public int umask() throws Failure {
    if (umask < 0) {
      // The system call can only tell the mask by changing it, under every other thread's feet.
      try (InputStream in = new FileInputStream("/proc/self/status")) {
        String status = new String(in.readAllBytes(), ISO_8859_1);
        int start = status.indexOf(UMASK) + UMASK.length();
        umask = Integer.parseInt(status, start, status.indexOf('\n', start), 8);
      } catch (IOException | NumberFormatException e) {
        throw new Failure("cannot read the umask from /proc/self/status; mount /proc").untouched();
      }
    }
    return umask;
  }

  private static String absolute(Path path) {
    if (!path.isAbsolute()) {
      throw new IllegalArgumentException(path + " is not an absolute path");
    }
    return path.toString();
  }
}
