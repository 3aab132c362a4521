package dev.tend.resource.download;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.Socket;

/**
 * Notes whether it was read to its end. Java's TLS reports a dropped connection as a normal end of
 * the stream. After a real close_notify it reads no further, so reaching the end of the socket
 * means that the connection was cut.
 */
final class EofDetectingSocket extends Socket {
  private boolean reachedEnd;

  EofDetectingSocket() {
    super(Proxy.NO_PROXY);
  }

  boolean reachedEnd() {
    return reachedEnd;
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return new FilterInputStream(super.getInputStream()) {
      @Override
      public int read() throws IOException {
        return noted(super.read());
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return noted(super.read(buffer, offset, length));
      }
    };
  }

  private int noted(int result) {
    reachedEnd |= result < 0;
    return result;
  }
}
