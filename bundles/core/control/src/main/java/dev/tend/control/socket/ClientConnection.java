package dev.tend.control.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.control.command.WorldRequest;
import dev.tend.control.output.PlainText;
import dev.tend.control.spi.ShellInterpreter;
import dev.tend.control.view.JsonViews;
import dev.tend.control.view.RunOverview;
import dev.tend.control.view.StatusText;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One client, as the running Tend sees it. A request is worked on while the connection is still
 * read, because hanging up is how a client cancels.
 */
final class ClientConnection {
  private static final long HANDSHAKE_SECONDS = 10;

  private static final int MAX_ARGUMENTS = 16;

  private final List<String> arguments = new ArrayList<>();
  private final Wire wire;
  private final UserPrincipal owner;
  private final ControlRequestHandler handler;
  private volatile boolean greeted;
  private volatile Path folder = Path.of("/");
  private volatile @Nullable Thread worker;
  private ShellInterpreter.@Nullable Session session;
  private boolean cancelled;

  ClientConnection(Wire wire, UserPrincipal owner, ControlRequestHandler handler) {
    this.wire = wire;
    this.owner = owner;
    this.handler = handler;
  }

  /** Returns once the client has gone. */
  void serve() {
    try (wire) {
      if (handshake()) {
        while (true) {
          dispatch(wire.receive());
        }
      }
    } catch (IOException | InvalidPathException | InterruptedException _) {
      // It hung up, or made no sense. Neither concerns anyone else.
    } finally {
      cancel();
    }
  }

  private boolean handshake() throws IOException {
    wire.greet();
    if (!wire.peer().equals(owner)) {
      wire.send(Frame.end(sendError("this Tend answers only the user " + owner.getName())));
      return false;
    }
    wire.send(Frame.end(0));
    CompletableFuture.delayedExecutor(HANDSHAKE_SECONDS, TimeUnit.SECONDS, Runnable::run)
        .execute(this::closeUnlessGreeted);
    wire.awaitGreeting();
    greeted = true;
    return true;
  }

  private void closeUnlessGreeted() {
    if (!greeted) {
      wire.close();
    }
  }

  private void dispatch(Frame request) throws Failure, InterruptedException {
    Thread previous = worker;
    if (previous != null) {
      previous.join();
    }
    if (request.sort == Frame.Sort.FOLDER) {
      folder = Path.of(request.text());
    } else if (request.sort == Frame.Sort.ARGUMENT) {
      if (arguments.size() == MAX_ARGUMENTS) {
        throw Wire.stranger();
      }
      arguments.add(request.text());
    } else {
      Thread next =
          Thread.ofPlatform().daemon().name("tend-request").unstarted(() -> reply(request));
      worker = next;
      next.start();
    }
  }

  private void reply(Frame request) {
    boolean replied = false;
    try {
      wire.send(Frame.end(answer(request)));
      replied = true;
    } catch (IOException | InterruptedException _) {
      // The client has gone.
    } finally {
      if (!replied) {
        wire.close();
      }
    }
  }

  private int answer(Frame request) throws IOException, InterruptedException {
    try {
      return switch (request.sort) {
        case STATUS -> sendStatus(handler.status(), request, true);
        case WAIT -> sendStatus(handler.awaitConverged(), request, false);
        case RUN -> session().run(request.text());
        case COMPLETE -> {
          print(String.join("\n", session().completions(request.text())));
          yield 0;
        }
        case WORLD -> askWorld(request.text());
        case FOLDER, ARGUMENT, OUT, ERR, END -> throw Wire.stranger();
      };
    } catch (Failure e) {
      return sendError(e.message());
    } catch (RuntimeException fault) {
      return sendError(fault.toString());
    }
  }

  private int askWorld(String verb) throws IOException, InterruptedException {
    List<String> given = List.copyOf(arguments);
    arguments.clear();
    String answer = new WorldRequest(verb, given).perform(handler.world());
    wire.stream(Frame.Sort.OUT).write(answer.getBytes(UTF_8));
    return 0;
  }

  private int sendStatus(RunOverview status, Frame request, boolean whole) throws IOException {
    print(
        request.text().equals("json") ? JsonViews.ofStatus(status) : StatusText.of(status, whole));
    return status.healthy() ? 0 : 1;
  }

  private void print(String text) throws IOException {
    wire.stream(Frame.Sort.OUT).write((text + "\n").getBytes(UTF_8));
  }

  private int sendError(String message) throws IOException {
    wire.stream(Frame.Sort.ERR).write((PlainText.escape(message) + "\n").getBytes(UTF_8));
    return 1;
  }

  private synchronized ShellInterpreter.Session session() throws Failure, InterruptedException {
    if (cancelled) {
      throw new InterruptedException();
    }
    if (session == null) {
      session =
          handler
              .interpreter()
              .open(folder, wire.stream(Frame.Sort.OUT), wire.stream(Frame.Sort.ERR));
    }
    return session;
  }

  /** Being synchronized, it never interrupts the start of the shell's bundles. */
  private synchronized void cancel() {
    cancelled = true;
    Thread running = worker;
    if (running != null) {
      running.interrupt();
    }
    if (session != null) {
      session.close();
    }
  }

  /** Hangs up, once the request under way is answered or the time is over. */
  void closeWithin(Duration grace) {
    try (wire) {
      Thread running = worker;
      if (running != null && running.isAlive()) {
        var _ = running.join(grace);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
