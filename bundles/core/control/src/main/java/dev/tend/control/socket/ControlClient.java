package dev.tend.control.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A connection to the running Tend. Closing it, from any thread, cancels the request under way. */
public final class ControlClient implements AutoCloseable {
  /** A whole answer. */
  public record Reply(int status, String text) {}

  private final Wire wire;

  private ControlClient(Wire wire) {
    this.wire = wire;
  }

  public static ControlClient connect(Path prefix) throws Failure {
    return connectIfRunning(prefix).orElseThrow(() -> notRunning(prefix));
  }

  public static Failure notRunning(Path prefix) {
    return new Failure(
        "no Tend is running with the prefix "
            + prefix
            + "; start one with tend run, or give another --prefix");
  }

  public static Optional<ControlClient> connectIfRunning(Path prefix) throws Failure {
    Path socket = prefix.resolve(ControlSocketAddress.FILE_NAME);
    if (Files.notExists(socket)) {
      return Optional.empty();
    }
    ControlClient client;
    try (ControlSocketAddress address = ControlSocketAddress.in(prefix)) {
      client = new ControlClient(new Wire(SocketChannel.open(address.value)));
    } catch (IOException e) {
      if (e instanceof ConnectException || Files.notExists(socket)) {
        return Optional.empty();
      }
      boolean denied = Files.isDirectory(prefix) && !Files.isWritable(socket);
      throw new Failure(
          "cannot use "
              + socket
              + (denied
                  ? ": permission denied; only the user who started Tend can"
                  : ": " + e.getMessage()));
    }
    try {
      client.handshake(socket);
      return Optional.of(client);
    } catch (IOException e) {
      client.close();
      throw asFailure(e);
    }
  }

  private void handshake(Path socket) throws IOException {
    wire.awaitGreeting();
    var _ = readReply();
    // Commands may hold secrets, and answers reach a terminal.
    UserPrincipal server = wire.peer();
    if (!server.equals(Files.getOwner(Path.of("/proc/self")))) {
      throw new Failure(socket + " is served by another user, " + server.getName());
    }
    wire.greet();
    wire.send(Frame.of(Frame.Sort.FOLDER, Path.of("").toAbsolutePath().toString()));
  }

  /** Passes the answer on as it comes, and returns its exit status. */
  public int request(Frame.Sort sort, String text, Consumer<byte[]> out, Consumer<byte[]> err)
      throws Failure {
    try {
      send(sort, text);
      return relay(out, err);
    } catch (IOException e) {
      throw asFailure(e);
    }
  }

  /** Waits for the whole answer. A complaint in it becomes the failure. */
  public Reply ask(Frame.Sort sort, String text) throws Failure {
    try {
      send(sort, text);
      return readReply();
    } catch (IOException e) {
      throw asFailure(e);
    }
  }

  /**
   * Gives the answer exactly. Each argument has a frame, so that any may be of the largest size.
   */
  public String askWorld(String verb, List<String> arguments) throws Failure {
    try {
      for (String argument : arguments) {
        send(Frame.Sort.ARGUMENT, argument);
      }
      send(Frame.Sort.WORLD, verb);
      return readExactReply().text();
    } catch (IOException e) {
      throw asFailure(e);
    }
  }

  /** Runs a command of the shell, with arguments that stay text, and gives its output. */
  public String runShellCommand(String name, List<String> arguments, boolean json) throws Failure {
    StringBuilder line = new StringBuilder(name);
    arguments.forEach(word -> line.append(" '" + word.replace("'", "'\\''") + "'"));
    return ask(Frame.Sort.RUN, line + (json ? " --json" : "")).text();
  }

  private void send(Frame.Sort sort, String text) throws IOException {
    Frame frame = Frame.of(sort, text);
    if (frame.bytes.length > Frame.LARGEST) {
      throw new Failure("a command can be up to 1 MiB long");
    }
    wire.send(frame);
  }

  private Reply readReply() throws IOException {
    Reply reply = readExactReply();
    return new Reply(reply.status(), reply.text().stripTrailing());
  }

  private Reply readExactReply() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = relay(out::writeBytes, err::writeBytes);
    if (err.size() > 0) {
      throw new Failure(err.toString(UTF_8).strip());
    }
    return new Reply(status, out.toString(UTF_8));
  }

  private int relay(Consumer<byte[]> out, Consumer<byte[]> err) throws IOException {
    while (true) {
      Frame frame = wire.receive();
      if (frame.sort == Frame.Sort.OUT) {
        out.accept(frame.bytes);
      } else if (frame.sort == Frame.Sort.ERR) {
        err.accept(frame.bytes);
      } else if (frame.sort == Frame.Sort.END && frame.bytes.length == 1) {
        return Byte.toUnsignedInt(frame.bytes[0]);
      } else {
        throw Wire.stranger();
      }
    }
  }

  private static Failure asFailure(IOException e) {
    return e instanceof Failure failure ? failure : new Failure("Tend has stopped");
  }

  @Override
  public void close() {
    wire.close();
  }
}
