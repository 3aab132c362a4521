package dev.tend.world.etcd;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A TCP proxy for a server on loopback, which fails as a network does when it is told to. */
final class FaultyProxy implements AutoCloseable {
  private final ServerSocket listener;
  private final List<Socket> clients = new CopyOnWriteArrayList<>();
  private final Set<Socket> unanswered = ConcurrentHashMap.newKeySet();
  private boolean cut;

  FaultyProxy(URI server) {
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.startVirtualThread(() -> {
      while (!listener.isClosed()) {
        try {
          forward(listener.accept(), server.getPort());
        } catch (IOException _) {
          // The proxy has been closed.
        }
      }
    });
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  /** Breaks every connection, and every new one until it is mended. */
  synchronized void cut() throws IOException {
    cut = true;
    for (Socket client : clients) {
      client.close();
    }
  }

  synchronized void mend() {
    cut = false;
  }

  /** The connections that are open now stay open, but nothing comes back through them. */
  void swallowAnswers() {
    unanswered.addAll(clients);
  }

  private synchronized void forward(Socket client, int port) throws IOException {
    if (cut) {
      client.close();
      return;
    }
    clients.add(client);
    Thread.startVirtualThread(() -> {
      try (client;
          Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
        Thread.startVirtualThread(() -> copy(client, server));
        copy(server, client);
      } catch (IOException _) {
        // The server is down, so the client is disconnected.
      }
    });
  }

  private void copy(Socket from, Socket to) {
    byte[] buffer = new byte[1 << 14];
    try (to) {
      to.setTcpNoDelay(true);
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        to.getOutputStream().write(buffer, 0, unanswered.contains(to) ? 0 : count);
      }
    } catch (IOException _) {
      // One side has disconnected, and closing the other passes that on.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }
}
