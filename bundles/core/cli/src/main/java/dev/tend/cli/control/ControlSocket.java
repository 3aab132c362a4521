package dev.tend.cli.control;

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
public final class ControlSocket implements Subscription {
  private static final Duration AFTER_A_FAULT = Duration.ofMillis(200);
  private static final Duration FOR_LAST_ANSWERS = Duration.ofMillis(500);

  private final ServerSocketChannel channel;
  private final Path path;
  private final PosixFileAttributes made;
  private final Answers answers;
  private final Set<Visit> visits = ConcurrentHashMap.newKeySet();

  private ControlSocket(ServerSocketChannel channel, Path path, Answers answers)
      throws IOException {
    this.channel = channel;
    this.path = path;
    this.answers = answers;
    made = attributes(path);
  }

  /** The caller must hold the prefix, so a socket that is there already is a dead Tend's. */
  public static ControlSocket open(Path prefix, Answers answers) throws IOException {
    ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      ControlSocket socket = new ControlSocket(channel, bind(channel, prefix), answers);
      Thread.ofPlatform().daemon().name("tend-control").start(socket::listen);
      return socket;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** A new socket's mode follows the umask, so it is made where nobody else can reach it. */
  private static Path bind(ServerSocketChannel channel, Path prefix) throws IOException {
    Path nursery = prefix.resolve("control.new");
    Path draft = nursery.resolve(Address.NAME);
    Files.deleteIfExists(draft);
    Files.deleteIfExists(nursery);
    Files.createDirectory(
        nursery,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try (Address address = Address.in(nursery)) {
      channel.bind(address.value);
      Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-------"));
      return Files.move(draft, prefix.resolve(Address.NAME), ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
      Files.delete(nursery);
    }
  }

  private static PosixFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
  }

  private void listen() {
    try {
      while (channel.isOpen()) {
        admitOne();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void admitOne() throws InterruptedException {
    try {
      Visit visit = new Visit(new Wire(channel.accept()), made.owner(), answers);
      visits.add(visit);
      Thread.ofPlatform().daemon().name("tend-client").start(() -> serve(visit));
    } catch (IOException e) {
      // Unless the socket was closed, descriptors have run out for now.
      Thread.sleep(AFTER_A_FAULT);
    }
  }

  private void serve(Visit visit) {
    try {
      visit.serve();
    } finally {
      visits.remove(visit);
    }
  }

  @Override
  public void close() {
    try (channel) {
      // The run has let go of the prefix, so the next Tend may have put its own socket here.
      if (Objects.equals(attributes(path).fileKey(), made.fileKey())) {
        Files.delete(path);
      }
    } catch (IOException _) {
      // Clients take a socket that is left behind for none.
    }
    long deadline = System.nanoTime() + FOR_LAST_ANSWERS.toNanos();
    for (Visit visit : visits) {
      visit.end(Duration.ofNanos(deadline - System.nanoTime()));
    }
  }
}
