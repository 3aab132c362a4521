package dev.tend.linux.disk;

import dev.tend.api.Failure;
import dev.tend.api.machine.Status;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Finds out whether a program is writing a file. A {@link ReadLease} tells exactly. Where the
 * kernel gives none, the watches and {@code /proc} are asked.
 */
record WriterDetector(LinuxDisk.WatchedWrites watched, OpenFileTable openFiles) {
  private static final long MILLI = 1_000_000;

  /** The kernel shows a new file before it counts its creator as a writer. */
  private static final long CREATION_NANOS = 50 * MILLI;

  /** The kernel reports a close before it stops counting the writer, and may flush in between. */
  private static final long CLOSE_NANOS = 16 * MILLI;

  /** Searching {@code /proc} is slow, so only a writer that has stalled this long is named. */
  private static final long STALL_NANOS = 2_000 * MILLI;

  Optional<String> reasonToWait(PinnedEntry file) throws Failure {
    InodeStatus found = file.status();
    if (found.type() != Status.Type.FILE) {
      return Optional.empty();
    }
    while (found.size() == 0 && Math.abs(ageOf(found)) < CREATION_NANOS && pause(5 * MILLI)) {
      if (hasChanged(file)) {
        break;
      }
    }
    boolean open = isOpenForWriting(file);
    for (long nanos = MILLI / 4; open && nanos < CLOSE_NANOS && pause(nanos); nanos *= 2) {
      open = isOpenForWriting(file);
    }
    if (!open && !hasChanged(file)) {
      return Optional.empty();
    }
    Optional<String> writer =
        open && ageOf(found) > STALL_NANOS ? openFiles.writerOf(file) : Optional.empty();
    return Optional.of(
        file.path() + " is being written" + (writer.isEmpty() ? "" : " by " + writer.get()));
  }

  private boolean isOpenForWriting(PinnedEntry file) {
    return switch (ReadLease.probe(file.descriptor())) {
      case NO_WRITER -> false;
      case WRITER -> true;
      case UNKNOWN ->
          watched.isUnclosed(file.path(), file.status().size() == 0)
              || openFiles.writerOf(file).isPresent();
    };
  }

  /** A file that has been deleted or replaced changes its ctime too, but is still whole. */
  private static boolean hasChanged(PinnedEntry file) throws Failure {
    InodeStatus found = file.status();
    InodeStatus now = InodeStatus.of(file.descriptor(), file.path());
    return now.size() != found.size()
        || now.modifiedNanos() != found.modifiedNanos()
        || (now.changedNanos() != found.changedNanos() && now.links() == found.links());
  }

  private static long ageOf(InodeStatus file) {
    return System.currentTimeMillis() * MILLI - file.changedNanos();
  }

  /** Returns false once the thread is interrupted. */
  private static boolean pause(long nanos) {
    LockSupport.parkNanos(nanos);
    return !Thread.currentThread().isInterrupted();
  }
}
