package dev.tend.linux.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.tend.api.Failure;
import dev.tend.linux.libc.CFunction;
import dev.tend.linux.libc.Errno;
import dev.tend.linux.libc.ProcFiles;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/** A pipe from a child. An end that is closed is -1, which poll() skips. */
final class OutputPipe implements AutoCloseable {
  static final int CLOEXEC = 0x80000;

  private static final int WRITABLE_BY_ALL = 0622;

  private static final CFunction PIPE = new CFunction("pipe2");
  private static final CFunction FCHMOD = new CFunction("fchmod");
  private static final CFunction READ = new CFunction("read");
  private static final CFunction CLOSE = new CFunction("close");
  private static final CFunction WAITPID = new CFunction("waitpid");

  private int readEnd = -1;
  private int writeEnd = -1;
  private int discarder;

  /** Opens the pipe, and gives the end for the child. */
  int open() throws Failure {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment ends = arena.allocate(JAVA_INT, 2);
      PosixSpawn.require(-PIPE.callInt(ends.address(), CLOEXEC));
      readEnd = ends.getAtIndex(JAVA_INT, 0);
      writeEnd = ends.getAtIndex(JAVA_INT, 1);
    }
    // Without this, a command that runs as another user could not open its own /dev/stderr.
    FCHMOD.callInt(writeEnd, WRITABLE_BY_ALL);
    return writeEnd;
  }

  int readEnd() {
    return readEnd;
  }

  void closeWriteEnd() {
    writeEnd = close(writeEnd);
  }

  /** Reads what poll() has announced, and closes the pipe at its end. Gives the count. */
  int read(MemorySegment buffer) {
    int count = READ.callInt(readEnd, buffer.address(), buffer.byteSize());
    if (count <= 0 && count != Errno.EINTR) {
      readEnd = close(readEnd);
    }
    return Math.max(count, 0);
  }

  /** How {@code /proc} shows this pipe among any process's descriptors. Empty once it is closed. */
  String name() {
    return ProcFiles.readLink("self/fd/" + readEnd);
  }

  /**
   * Hands a pipe that a daemon still holds to a cat that discards what comes. With no reader, the
   * daemon's next line would kill it by SIGPIPE, and it may well outlive Tend.
   */
  void handToDiscarder() {
    if (readEnd < 0) {
      return;
    }
    try (PosixSpawn spawn = new PosixSpawn()) {
      spawn.pass(readEnd, 0);
      spawn.passNothing(1);
      spawn.passNothing(2);
      spawn.enter(Path.of("/"));
      discarder = spawn.start(ProgramSearch.tool("cat"), List.of("cat"), List.of());
      readEnd = close(readEnd);
    } catch (Failure noCat) {
      // The command has done its work, and this is no reason to fail it.
    }
  }

  /** Reaps the cat, which runs for as long as a daemon holds the pipe. */
  void awaitDiscarder() {
    while (discarder > 0 && WAITPID.callInt(discarder, 0, 0) == Errno.EINTR) {}
  }

  @Override
  public void close() {
    readEnd = close(readEnd);
    closeWriteEnd();
  }

  /** Closes a descriptor unless it is negative, and gives -1. */
  static int close(int descriptor) {
    if (descriptor >= 0) {
      CLOSE.callInt(descriptor);
    }
    return -1;
  }
}
