package dev.tend.control.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

/** One message. It is sent as its type's code, a 32-bit length, and that many bytes. */
@SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
public record Frame<T extends Frame.Type>(T type, byte[] payload) {
  /** One of the messages of a protocol. */
  public interface Type {
    /** The byte that stands for it, from 0 to 127. */
    int code();
  }

  public String text() {
    return new String(payload, UTF_8);
  }
}
