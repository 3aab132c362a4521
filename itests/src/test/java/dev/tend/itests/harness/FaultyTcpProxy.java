package dev.tend.itests.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Passes TCP on to a server on loopback, and fails as a network does when it is told to. */
public final class FaultyTcpProxy implements AutoCloseable {
  private final ServerSocket listener;
  private final int target;
  private final List<ProxiedConnection> connections = new CopyOnWriteArrayList<>();
  private boolean cut;
  private long bytesUntilCut = Long.MAX_VALUE;

  public FaultyTcpProxy(URI server) {
    target = server.getPort();
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.startVirtualThread(this::accept);
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  /** Breaks every connection, and every new one until it is mended. */
  public synchronized void cut() {
    cut = true;
    connections.forEach(ProxiedConnection::close);
  }

  /** Cuts it once clients have sent this much more. */
  public synchronized void cutAfter(long bytes) {
    bytesUntilCut = bytes;
  }

  private synchronized void countSent(int bytes) {
    bytesUntilCut -= bytes;
    if (bytesUntilCut < 0) {
      cut();
    }
  }

  public synchronized void restore() {
    bytesUntilCut = Long.MAX_VALUE;
    cut = false;
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        register(new ProxiedConnection(listener.accept()));
      } catch (IOException _) {
        // It has been closed.
      }
    }
  }

  private synchronized void register(ProxiedConnection connection) {
    if (cut) {
      connection.close();
    } else {
      connections.add(connection);
      Thread.startVirtualThread(connection::open);
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private final class ProxiedConnection {
    private final Socket client;
    private final Socket server = new Socket();

    ProxiedConnection(Socket client) {
      this.client = client;
    }

    void open() {
      try {
        server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target));
        Thread.startVirtualThread(() -> pump(client, server, false));
        pump(server, client, true);
      } catch (IOException _) {
        close();
      }
    }

    private void pump(Socket from, Socket to, boolean answers) {
      byte[] buffer = new byte[1 << 14];
      try {
        to.setTcpNoDelay(true);
        for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
          countSent(answers ? 0 : count);

          to.getOutputStream().write(buffer, 0, count);
        }
      } catch (IOException _) {
        // One side has gone, so the other goes too.
      }
      close();
    }

    void close() {
      connections.remove(this);
      try (client;
          server) {
        client.shutdownOutput();
      } catch (IOException _) {
        // It is closed already.
      }
    }
  }
}
