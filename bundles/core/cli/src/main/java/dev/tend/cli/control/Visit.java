package dev.tend.cli.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.cli.shell.Interpreter;
import dev.tend.cli.show.Console;
import dev.tend.cli.show.Json;
import dev.tend.cli.show.Overview;
import dev.tend.cli.show.StatusPages;
import dev.tend.cli.world.WorldRequest;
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
final class Visit {
  private static final long SECONDS_TO_GREET = 10;

  private static final int MOST_ARGUMENTS = 16;

  private final List<String> arguments = new ArrayList<>();
  private final Wire wire;
  private final UserPrincipal owner;
  private final Answers answers;
  private volatile boolean greeted;
  private volatile Path folder = Path.of("/");
  private volatile @Nullable Thread worker;
  private Interpreter.@Nullable Session session;
  private boolean over;

  Visit(Wire wire, UserPrincipal owner, Answers answers) {
    this.wire = wire;
    this.owner = owner;
    this.answers = answers;
  }

  /** Returns once the client has gone. */
  void serve() {
    try (wire) {
      if (admit()) {
        while (true) {
          take(wire.receive());
        }
      }
    } catch (IOException | InvalidPathException | InterruptedException _) {
      // It hung up, or made no sense. Neither concerns anyone else.
    } finally {
      cancel();
    }
  }

  private boolean admit() throws IOException {
    wire.greet();
    if (!wire.peer().equals(owner)) {
      wire.send(Frame.end(complain("this Tend answers only the user " + owner.getName())));
      return false;
    }
    wire.send(Frame.end(0));
    CompletableFuture.delayedExecutor(SECONDS_TO_GREET, TimeUnit.SECONDS, Runnable::run)
        .execute(this::dismissIfSilent);
    wire.awaitGreeting();
    greeted = true;
    return true;
  }

  private void dismissIfSilent() {
    if (!greeted) {
      wire.close();
    }
  }

  private void take(Frame request) throws Failure, InterruptedException {
    Thread previous = worker;
    if (previous != null) {
      previous.join();
    }
    if (request.sort == Frame.Sort.FOLDER) {
      folder = Path.of(request.text());
    } else if (request.sort == Frame.Sort.ARGUMENT) {
      if (arguments.size() == MOST_ARGUMENTS) {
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
        case STATUS -> report(answers.status(), request, true);
        case WAIT -> report(answers.awaitConverged(), request, false);
        case RUN -> session().run(request.text());
        case COMPLETE -> {
          print(String.join("\n", session().wordsAfter(request.text())));
          yield 0;
        }
        case WORLD -> askWorld(request.text());
        case FOLDER, ARGUMENT, OUT, ERR, END -> throw Wire.stranger();
      };
    } catch (Failure e) {
      return complain(e.message());
    } catch (RuntimeException fault) {
      return complain(fault.toString());
    }
  }

  private int askWorld(String verb) throws IOException, InterruptedException {
    List<String> given = List.copyOf(arguments);
    arguments.clear();
    String answer = new WorldRequest(verb, given).perform(answers.world());
    wire.stream(Frame.Sort.OUT).write(answer.getBytes(UTF_8));
    return 0;
  }

  private int report(Overview status, Frame request, boolean whole) throws IOException {
    print(request.text().equals("json") ? Json.ofStatus(status) : StatusPages.of(status, whole));
    return status.healthy() ? 0 : 1;
  }

  private void print(String text) throws IOException {
    wire.stream(Frame.Sort.OUT).write((text + "\n").getBytes(UTF_8));
  }

  private int complain(String message) throws IOException {
    wire.stream(Frame.Sort.ERR).write((Console.plain(message) + "\n").getBytes(UTF_8));
    return 1;
  }

  private synchronized Interpreter.Session session() throws Failure, InterruptedException {
    if (over) {
      throw new InterruptedException();
    }
    if (session == null) {
      session =
          answers
              .interpreter()
              .open(folder, wire.stream(Frame.Sort.OUT), wire.stream(Frame.Sort.ERR));
    }
    return session;
  }

  /** Being synchronized, it never interrupts the start of the shell's bundles. */
  private synchronized void cancel() {
    over = true;
    Thread running = worker;
    if (running != null) {
      running.interrupt();
    }
    if (session != null) {
      session.close();
    }
  }

  /** Hangs up, once the request under way is answered or the time is over. */
  void end(Duration patience) {
    try (wire) {
      Thread running = worker;
      if (running != null && running.isAlive()) {
        var _ = running.join(patience);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
