package dev.tend.control.frame;

import dev.tend.api.Failure;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Reads and writes the frames of one protocol. One thread may read, and any may write. */
public final class FrameStream<T extends Frame.Type> {
  private static final int HEADER_SIZE = 5;

  private final DataInputStream in;
  private final OutputStream out;
  private final T[] types;
  private final int maxPayload;
  private final String protocolError;

  /**
   * Leaves the closing of the streams to the caller.
   *
   * @param protocolError the message of the failure when something other than a frame arrives
   */
  public FrameStream(
      InputStream in, OutputStream out, T[] types, int maxPayload, String protocolError) {
    this.in = new DataInputStream(in);
    this.out = out;
    this.types = types;
    this.maxPayload = maxPayload;
    this.protocolError = protocolError;
  }

  public Frame<T> read() throws IOException {
    int code = in.readUnsignedByte();
    int length = in.readInt();
    for (T type : types) {
      if (type.code() == code && length >= 0 && length <= maxPayload) {
        byte[] payload = in.readNBytes(length);
        if (payload.length < length) {
          throw new EOFException();
        }
        return new Frame<>(type, payload);
      }
    }
    throw new Failure(protocolError);
  }

  public synchronized void write(T type, byte[] payload) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(HEADER_SIZE + payload.length);
    out.write(frame.put((byte) type.code()).putInt(payload.length).put(payload).array());
    out.flush();
  }
}
