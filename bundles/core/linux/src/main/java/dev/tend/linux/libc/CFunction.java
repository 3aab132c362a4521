package dev.tend.linux.libc;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayDeque;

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

  /** An arena for each call would cost more than many a call. Grows to the most calls at once. */
  private static final ArrayDeque<MemorySegment> SPARE_ERRNOS = new ArrayDeque<>();

  private final MemorySegment address;

  public CFunction(String name) {
    address = LINKER.defaultLookup().findOrThrow(name);
  }

  /** Gives the low 32 bits of the function's result, or minus {@code errno} in place of -1. */
  public int callInt(long... arguments) {
    MemorySegment errno;
    synchronized (SPARE_ERRNOS) {
      errno = SPARE_ERRNOS.isEmpty() ? Arena.global().allocate(JAVA_INT) : SPARE_ERRNOS.pop();
    }
    int result = (int) invoke(errno, arguments);
    if (result == -1) {
      result = -errno.get(JAVA_INT, 0);
    }
    synchronized (SPARE_ERRNOS) {
      SPARE_ERRNOS.push(errno);
    }
    return result;
  }

  private long invoke(MemorySegment errno, long[] a) {
    try {
      return (long)
          CALL.invokeExact(
              address, errno, at(a, 0), at(a, 1), at(a, 2), at(a, 3), at(a, 4), at(a, 5));
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static long at(long[] arguments, int index) {
    return index < arguments.length ? arguments[index] : 0;
  }
}
