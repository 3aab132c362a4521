package dev.tend.control.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tend.api.Failure;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.attribute.UserPrincipal;
import java.util.Arrays;
import jdk.net.ExtendedSocketOptions;

/** One connection: a greeting in each direction, then frames. One thread reads, and any write. */
final class Wire implements AutoCloseable {
  /** The number is the protocol's version. */
  private static final byte[] GREETING = "tend-control 1\n".getBytes(US_ASCII);

  private static final int HEAD = 5;

  private final SocketChannel channel;

  Wire(SocketChannel channel) {
    this.channel = channel;
  }

  /** The user at the other end, as the kernel vouches. */
  UserPrincipal peer() throws IOException {
    return channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
  }

  void greet() throws IOException {
    write(ByteBuffer.wrap(GREETING));
  }

  void awaitGreeting() throws IOException {
    if (!Arrays.equals(read(GREETING.length), GREETING)) {
      throw stranger();
    }
  }

  void send(Frame frame) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(HEAD + frame.bytes.length);
    write(buffer.put(frame.sort.letter).putInt(frame.bytes.length).put(frame.bytes).flip());
  }

  Frame receive() throws IOException {
    ByteBuffer head = ByteBuffer.wrap(read(HEAD));
    byte letter = head.get();
    int length = head.getInt();
    for (Frame.Sort sort : Frame.Sort.values()) {
      if (sort.letter == letter && length >= 0 && length <= Frame.LARGEST) {
        return new Frame(sort, read(length));
      }
    }
    throw stranger();
  }

  /** Sends what is written to it as frames of this sort. */
  OutputStream stream(Frame.Sort sort) {
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        send(new Frame(sort, new byte[] {(byte) b}));
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        int end = offset + length;
        for (int at = offset; at < end; at += Frame.LARGEST) {
          send(new Frame(sort, Arrays.copyOfRange(bytes, at, Math.min(end, at + Frame.LARGEST))));
        }
      }
    };
  }

  static Failure stranger() {
    return new Failure(
        "the control socket speaks another protocol; use the version of tend that is running");
  }

  private synchronized void write(ByteBuffer buffer) throws IOException {
    while (buffer.hasRemaining()) {
      channel.write(buffer);
    }
  }

  private byte[] read(int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(length);
    while (buffer.hasRemaining()) {
      if (channel.read(buffer) < 0) {
        throw new EOFException();
      }
    }
    return buffer.array();
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException _) {
      // The descriptor is released whatever close reports.
    }
  }
}
