package dev.tend.kit;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Sends datagrams to Unix sockets, which the JDK's channels cannot. */
public final class UnixDatagrams {
  private static final int AF_UNIX = 1;
  private static final int ENAMETOOLONG = 36;
  private static final int SOCK_DGRAM = 2;
  private static final int SOCK_NONBLOCK = 0x800;
  private static final int SOCK_CLOEXEC = 0x80000;
  private static final int SOCKADDR_UN_SIZE = 110;

  private static final MethodHandle SOCKET = link("socket", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT);
  private static final MethodHandle CLOSE = link("close", JAVA_INT, JAVA_INT);
  private static final MethodHandle SENDTO =
      link("sendto", JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT, ADDRESS, JAVA_INT);

  private UnixDatagrams() {}

  /**
   * Sends one datagram, and never blocks.
   *
   * @param to a path, or {@code @} and a name in the abstract namespace
   * @return 0, or the error number of Linux, such as 11 if the receiver's queue is full
   */
  public static int send(String to, byte[] datagram) {
    byte[] name = to.getBytes(UTF_8);
    int addressSize = Short.BYTES + name.length;
    if (addressSize > SOCKADDR_UN_SIZE) {
      return ENAMETOOLONG;
    }
    if (to.startsWith("@")) {
      name[0] = 0;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
      MemorySegment bytes = arena.allocateFrom(JAVA_BYTE, datagram);
      MemorySegment address = arena.allocate(SOCKADDR_UN_SIZE, Short.BYTES);
      address.set(JAVA_SHORT, 0, (short) AF_UNIX);
      MemorySegment.copy(name, 0, address, JAVA_BYTE, Short.BYTES, name.length);
      int socket = (int) call(SOCKET, errno, AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
      if (socket < 0) {
        return errno.get(JAVA_INT, 0);
      }
      long sent = call(SENDTO, errno, socket, bytes, bytes.byteSize(), 0, address, addressSize);
      int result = sent < 0 ? errno.get(JAVA_INT, 0) : 0;
      call(CLOSE, errno, socket);
      return result;
    }
  }

  private static long call(MethodHandle function, Object... arguments) {
    try {
      return ((Number) function.invokeWithArguments(arguments)).longValue();
    } catch (Throwable e) {
      throw new IllegalStateException("a call into the C library went wrong", e);
    }
  }

  private static MethodHandle link(String name, MemoryLayout result, MemoryLayout... arguments) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow(name),
        FunctionDescriptor.of(result, arguments),
        Linker.Option.captureCallState("errno"));
  }
}
