package dev.tend.linux.libc;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * A function of the C library whose arguments are all integers or addresses.
 *
 * <p>Linking a downcall generates classes, which costs milliseconds for each signature. On 64-bit
 * Linux such arguments travel in the same registers whatever their width, and surplus ones are
 * ignored, so one signature serves every function.
 */
public final class CFunction {
  private static final Linker LINKER = Linker.nativeLinker();
  private static final MethodHandle CALL =
      LINKER.downcallHandle(
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
          Linker.Option.captureCallState("errno"));

  private final MemorySegment address;

  public CFunction(String name) {
    address = LINKER.defaultLookup().findOrThrow(name);
  }

  /** Calls a function that returns an {@code int}. Gives minus {@code errno} in place of -1. */
  public int callInt(long... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment errno = arena.allocate(JAVA_INT);
      int result = (int) invoke(errno, arguments);
      return result == -1 ? -errno.get(JAVA_INT, 0) : result;
    }
  }

  /** Calls a function that returns a {@code long}. Gives minus {@code errno} in place of -1. */
  public long callLong(long... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment errno = arena.allocate(JAVA_INT);
      long result = invoke(errno, arguments);
      return result == -1 ? -errno.get(JAVA_INT, 0) : result;
    }
  }

  private long invoke(MemorySegment state, long[] arguments) {
    long[] a = Arrays.copyOf(arguments, 6);
    try {
      return (long) CALL.invokeExact(address, state, a[0], a[1], a[2], a[3], a[4], a[5]);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }
}
