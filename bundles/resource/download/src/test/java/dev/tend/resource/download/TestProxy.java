package dev.tend.resource.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A proxy that takes one CONNECT, and joins it to a port of the loopback address. */
final class TestProxy implements AutoCloseable {
  final List<String> head = new CopyOnWriteArrayList<>();

  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

  TestProxy(int to) throws IOException {
    Thread.startVirtualThread(() -> serve(to));
  }

  int port() {
    return listener.getLocalPort();
  }

  private void serve(int to) {
    try (Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), to)) {
      new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
          .lines()
          .takeWhile(line -> !line.isEmpty())
          .forEach(head::add);
      client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
      Thread.startVirtualThread(() -> copy(server, client));
      copy(client, server);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void copy(Socket from, Socket to) {
    try {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException closed) {
      // Either side may hang up first.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
