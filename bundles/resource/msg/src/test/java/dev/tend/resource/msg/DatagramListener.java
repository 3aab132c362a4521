package dev.tend.resource.msg;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.linux.libc.CFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;

/** A Unix datagram socket, in a log daemon's place. */
final class DatagramListener implements AutoCloseable {
  private static final short AF_UNIX = 1;
  private static final int SOCK_DGRAM = 2;
  private static final int MSG_DONTWAIT = 0x40;

  private int socket = new CFunction("socket").callInt(AF_UNIX, SOCK_DGRAM, 0);

  DatagramListener(Path path) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment address = arena.allocate(110, Short.BYTES);
      address.set(JAVA_SHORT, 0, AF_UNIX);
      address.setString(Short.BYTES, path.toString());
      assertThat(new CFunction("bind").callInt(socket, address.address(), 110)).isZero();
    }
  }

  /** The next datagram, if one waits. */
  Optional<String> next() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(1 << 18);
      long size =
          new CFunction("recv").callInt(socket, buffer.address(), buffer.byteSize(), MSG_DONTWAIT);
      return size < 0
          ? Optional.empty()
          : Optional.of(new String(buffer.asSlice(0, size).toArray(JAVA_BYTE), UTF_8));
    }
  }

  @Override
  public void close() {
    new CFunction("close").callInt(socket);
    socket = -1;
  }
}
