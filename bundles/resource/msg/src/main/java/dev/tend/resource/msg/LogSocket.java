package dev.tend.resource.msg;

import dev.tend.api.Failure;
import dev.tend.kit.UnixDatagrams;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/**
 * The socket of a log daemon.
 *
 * @param field the field that asks for it
 */
record LogSocket(String field, Path path) {
  private static final int ENOENT = 2;
  private static final int EAGAIN = 11;
  private static final int EACCES = 13;
  private static final int EMSGSIZE = 90;
  private static final int EPROTOTYPE = 91;
  private static final int ECONNREFUSED = 111;

  /** A daemon's queue may be as short as ten messages, so a burst has to wait its turn. */
  private static final Duration RETRY_DELAY = Duration.ofMillis(10);

  private static final int ATTEMPTS = 500;

  /** Returns false if no daemon listens. */
  boolean send(byte[] message) throws Failure, InterruptedException {
    int errno = UnixDatagrams.send(path.toString(), message);
    for (int attempt = 1; errno == EAGAIN && attempt < ATTEMPTS; attempt++) {
      Thread.sleep(RETRY_DELAY);
      errno = UnixDatagrams.send(path.toString(), message);
    }
    switch (errno) {
      case 0 -> {}
      case EPROTOTYPE -> sendOverStream(message);
      case ENOENT, ECONNREFUSED -> {
        return false;
      }
      case EAGAIN -> throw failure("the daemon has taken no message for 5 s");
      case EACCES -> throw failure("permission denied");
      case EMSGSIZE -> throw failure("the message is too long; shorten it");
      default -> throw failure("system error " + errno);
    }
    return true;
  }

  Failure noListenerFailure() {
    return failure("nothing listens there; start the daemon, or remove " + field + ": true");
  }

  /** Some syslog daemons listen on a stream, where a NUL ends each message. */
  private void sendOverStream(byte[] message) throws Failure {
    try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
      ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOf(message, message.length + 1));
      while (bytes.hasRemaining()) {
        channel.write(bytes);
      }
    } catch (IOException e) {
      throw failure(String.valueOf(e.getMessage()));
    }
  }

  private Failure failure(String reason) {
    return new Failure("cannot send to the " + field + " socket " + path + ": " + reason);
  }
}
