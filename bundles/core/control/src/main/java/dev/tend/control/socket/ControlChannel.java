package dev.tend.control.socket;

import static dev.tend.control.socket.ControlFrameType.MAX_PAYLOAD;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tend.api.Failure;
import dev.tend.control.frame.Frame;
import dev.tend.control.frame.FrameStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.attribute.UserPrincipal;
import java.util.Arrays;
import jdk.net.ExtendedSocketOptions;

/** One connection: a greeting in each direction, then frames. One thread reads, and any write. */
final class ControlChannel implements AutoCloseable {
  /** The number is the protocol's version. */
  private static final byte[] GREETING = "tend-control 1\n".getBytes(US_ASCII);

  private static final String PROTOCOL_ERROR =
      "the control socket speaks another protocol; use the version of tend that is running";

  private final SocketChannel channel;
  private final InputStream in;
  private final OutputStream out;
  private final FrameStream<ControlFrameType> frames;

  ControlChannel(SocketChannel channel) {
    this.channel = channel;
    in = Channels.newInputStream(channel);
    out = Channels.newOutputStream(channel);
    frames = new FrameStream<>(in, out, ControlFrameType.values(), MAX_PAYLOAD, PROTOCOL_ERROR);
  }

  /** The user at the other end, as the kernel reports it. */
  UserPrincipal peer() throws IOException {
    return channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
  }

  void greet() throws IOException {
    out.write(GREETING);
  }

  void awaitGreeting() throws IOException {
    byte[] received = new byte[GREETING.length];
    new DataInputStream(in).readFully(received);
    if (!Arrays.equals(received, GREETING)) {
      throw protocolError();
    }
  }

  void send(ControlFrameType type, byte... payload) throws IOException {
    frames.write(type, payload);
  }

  Frame<ControlFrameType> receive() throws IOException {
    return frames.read();
  }

  /** Sends what is written to it as frames of this type. */
  OutputStream stream(ControlFrameType type) {
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        send(type, (byte) b);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        int end = offset + length;
        for (int at = offset; at < end; at += MAX_PAYLOAD) {
          send(type, Arrays.copyOfRange(bytes, at, Math.min(end, at + MAX_PAYLOAD)));
        }
      }
    };
  }

  static Failure protocolError() {
    return new Failure(PROTOCOL_ERROR);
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
