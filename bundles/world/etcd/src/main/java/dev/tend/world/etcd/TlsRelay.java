package dev.tend.world.etcd;

import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * A TLS proxy on loopback, through which remote hosts use a cluster without holding its
 * credentials. It accepts their own credentials, and copies the bytes to and from a connection that
 * it makes with the cluster's.
 */
final class TlsRelay implements Subscription {
  private static final int CONNECT_TIMEOUT_MILLIS = 2_000;
  private static final int HANDSHAKE_TIMEOUT_MILLIS = 30_000;
  private static final int BACKLOG = 256;

  private final SSLContext forGuests;
  private final @Nullable SSLContext forServers;
  private final Supplier<List<URI>> servers;
  private final ServerSocket listener;
  private final Set<Socket> guests = ConcurrentHashMap.newKeySet();

  TlsRelay(int port, Path guestCredentials, Supplier<List<URI>> servers, Optional<Path> credentials)
      throws Failure {
    forGuests = PemCredentials.readForSockets(guestCredentials);
    forServers = credentials.isEmpty() ? null : PemCredentials.readForSockets(credentials.get());
    this.servers = servers;
    try {
      listener = new ServerSocket(port, BACKLOG, InetAddress.ofLiteral("127.0.0.1"));
    } catch (IOException e) {
      throw new Failure("port " + port + " cannot be opened for remote hosts; try again");
    }
    Thread.ofVirtual().name("tend-etcd-relay").start(this::accept);
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket guest = listener.accept();
        guests.add(guest);
        Thread.startVirtualThread(() -> serve(guest));
      } catch (IOException _) {
        // The relay has been closed, or the guest has hung up.
      }
    }
  }

  private void serve(Socket guest) {
    try (guest) {
      Socket near = handshake(forGuests, guest, null);
      try (Socket far = connect()) {
        Thread.startVirtualThread(() -> copy(far, near));
        copy(near, far);
      }
    } catch (IOException _) {
      // The guest has no valid certificate, or no server answers. It reports that, and retries.
    } finally {
      guests.remove(guest);
    }
  }

  private Socket connect() throws IOException {
    for (URI url : servers.get()) {
      Socket socket = new Socket();
      try {
        socket.connect(new InetSocketAddress(url.getHost(), url.getPort()), CONNECT_TIMEOUT_MILLIS);
        socket.setTcpNoDelay(true);
        return forServers == null ? socket : handshake(forServers, socket, url);
      } catch (IOException _) {
        socket.close();
      }
    }
    throw new IOException("no server answers");
  }

  /** Acts as a client of the given server or, with none, as a server that demands a certificate. */
  private static Socket handshake(SSLContext tls, Socket socket, @Nullable URI server)
      throws IOException {
    socket.setTcpNoDelay(true);
    String name = server == null ? null : server.getHost();
    SSLSocket secured =
        (SSLSocket) tls.getSocketFactory().createSocket(socket, name, socket.getPort(), true);
    secured.setUseClientMode(server != null);
    SSLParameters parameters = secured.getSSLParameters();
    parameters.setApplicationProtocols(new String[] {"h2"});
    parameters.setNeedClientAuth(true);
    parameters.setEndpointIdentificationAlgorithm(server == null ? null : "HTTPS");
    secured.setSSLParameters(parameters);
    secured.setSoTimeout(HANDSHAKE_TIMEOUT_MILLIS);
    secured.startHandshake();
    secured.setSoTimeout(0);
    return secured;
  }

  private static void copy(Socket from, Socket to) {
    try (to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException _) {
      // One end has hung up, and closing the other ends the opposite direction too.
    }
  }

  @Override
  public void close() {
    try (listener) {
      for (Socket guest : guests) {
        guest.close();
      }
    } catch (IOException _) {
      // Nothing more can be done with a socket that does not close.
    }
  }
}
