package dev.tend.resource.archive;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.kit.NativeLibrary;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ClosedChannelException;

/**
 * Decompresses with the system's libzstd, which dpkg and rpm need too. Java's libraries either lack
 * large windows, or unpack a copy of libzstd into /tmp, which may be mounted noexec.
 */
final class LibzstdInputStream extends InputStream {
  private static final int BUFFER = 1 << 17;

  /** ZSTD_inBuffer and ZSTD_outBuffer are three words: a pointer, then these. */
  private static final int SIZE = 1;

  private static final int POSITION = 2;

  private final InputStream packed;
  private final NativeLibrary zstd;
  private final MemorySegment stream;
  private final Arena arena = Arena.ofAuto();
  private final byte[] chunk = new byte[BUFFER];
  private final MemorySegment inputBytes = arena.allocate(BUFFER);
  private final MemorySegment outputBytes = arena.allocate(BUFFER);
  private final MemorySegment input = buffer(inputBytes, 0);
  private final MemorySegment output = buffer(outputBytes, BUFFER);
  private long given;
  private boolean frameIsComplete;
  private boolean closed;

  LibzstdInputStream(InputStream packed) throws IOException {
    this.packed = packed;
    zstd =
        NativeLibrary.load("libzstd.so.1", UTF_8)
            .orElseThrow(
                () -> new Failure("the source is packed with zstd; install libzstd1, or libzstd"));
    stream = zstd.callForPointer("ZSTD_createDStream");
    if (stream.equals(MemorySegment.NULL)) {
      throw new Failure("there is no memory left for libzstd");
    }
  }

  private MemorySegment buffer(MemorySegment bytes, long size) {
    return arena.allocateFrom(JAVA_LONG, bytes.address(), size, 0);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    while (given == position(output)) {
      if (!decompressMore()) {
        return -1;
      }
    }
    int count = (int) Math.min(length, position(output) - given);
    MemorySegment.copy(outputBytes, JAVA_BYTE, given, buffer, offset, count);
    given += count;
    return count;
  }

  /** Returns false after the last frame. */
  private boolean decompressMore() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    boolean holdsOutputBack = !frameIsComplete && position(output) == BUFFER;
    if (!holdsOutputBack && position(input) == input.getAtIndex(JAVA_LONG, SIZE)) {
      int count = packed.readNBytes(chunk, 0, BUFFER);
      if (count == 0 && frameIsComplete) {
        return false;
      } else if (count == 0) {
        throw new EOFException();
      }
      MemorySegment.copy(chunk, 0, inputBytes, JAVA_BYTE, 0, count);
      input.setAtIndex(JAVA_LONG, SIZE, count);
      input.setAtIndex(JAVA_LONG, POSITION, 0);
    }
    given = 0;
    output.setAtIndex(JAVA_LONG, POSITION, 0);
    long result = zstd.callForLong("ZSTD_decompressStream", stream, output, input);
    if (zstd.callForInt("ZSTD_isError", result) != 0) {
      MemorySegment name = zstd.callForPointer("ZSTD_getErrorName", result);
      throw new IOException("zstd: " + zstd.stringAt(name).orElseThrow());
    }
    frameIsComplete = result == 0;
    return true;
  }

  private static long position(MemorySegment buffer) {
    return buffer.getAtIndex(JAVA_LONG, POSITION);
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      zstd.call("ZSTD_freeDStream", stream);
      packed.close();
    }
  }
}
