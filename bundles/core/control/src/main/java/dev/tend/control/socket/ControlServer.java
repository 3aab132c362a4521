package dev.tend.control.socket;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.tend.api.Subscription;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Listens in the prefix, and gives each client a thread, so that none can hold up another. */
public final class ControlServer implements Subscription {
  private static final Duration ACCEPT_RETRY_DELAY = Duration.ofMillis(200);
  private static final Duration SHUTDOWN_GRACE = Duration.ofMillis(500);

  private final ServerSocketChannel channel;
  private final Path path;
  private final PosixFileAttributes socketAttributes;
  private final ControlRequestHandler handler;
  private final Set<ClientConnection> connections = ConcurrentHashMap.newKeySet();

  private ControlServer(ServerSocketChannel channel, Path path, ControlRequestHandler handler)
      throws IOException {
    this.channel = channel;
    this.path = path;
    this.handler = handler;
    socketAttributes = attributes(path);
  }

  /** The caller must hold the prefix, so an existing socket is stale and is replaced. */
  public static ControlServer open(Path prefix, ControlRequestHandler handler) throws IOException {
    ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      ControlServer socket = new ControlServer(channel, bind(channel, prefix), handler);
      Thread.ofPlatform().daemon().name("tend-control").start(socket::listen);
      return socket;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** A new socket's mode follows the umask, so it is made where nobody else can reach it. */
  private static Path bind(ServerSocketChannel channel, Path prefix) throws IOException {
    Path privateFolder = prefix.resolve("control.new");
    Path draft = privateFolder.resolve(ControlSocketAddress.FILE_NAME);
    Files.deleteIfExists(draft);
    Files.deleteIfExists(privateFolder);
    Files.createDirectory(
        privateFolder,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try {
      ControlSocketAddress.use(privateFolder, channel::bind);
      Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-------"));
      return Files.move(draft, prefix.resolve(ControlSocketAddress.FILE_NAME), ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
      Files.delete(privateFolder);
    }
  }

  private static PosixFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
  }

  private void listen() {
    try {
      while (channel.isOpen()) {
        acceptOne();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void acceptOne() throws InterruptedException {
    try {
      ControlChannel client = new ControlChannel(channel.accept());
      ClientConnection connection = new ClientConnection(client, socketAttributes.owner(), handler);
      connections.add(connection);
      Thread.ofPlatform().daemon().name("tend-client").start(() -> serve(connection));
    } catch (IOException e) {
      // Unless the socket was closed, descriptors have run out for now.
      Thread.sleep(ACCEPT_RETRY_DELAY);
    }
  }

  private void serve(ClientConnection connection) {
    try {
      connection.serve();
    } finally {
      connections.remove(connection);
    }
  }

  @Override
  public void close() {
    try (channel) {
      // The run has released the prefix, so the next Tend may have put its own socket here.
      if (Objects.equals(attributes(path).fileKey(), socketAttributes.fileKey())) {
        Files.delete(path);
      }
    } catch (IOException _) {
      // Clients treat a socket that nobody listens on as if it were missing.
    }
    long deadline = System.nanoTime() + SHUTDOWN_GRACE.toNanos();
    for (ClientConnection connection : connections) {
      connection.closeWithin(Duration.ofNanos(deadline - System.nanoTime()));
    }
  }
}
