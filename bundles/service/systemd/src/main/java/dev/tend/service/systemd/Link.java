package dev.tend.service.systemd;

import dev.tend.api.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A subscribed connection to a bus, which is made again whenever it is lost. */
final class Link {
  private static final Duration ANSWER = Duration.ofSeconds(90);
  private static final Duration RECONNECTION = Duration.ofSeconds(10);
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 2000;
  private static final int TRIES = 3;

  private final Bus bus;
  private final Events events;
  private final Thread keeper;
  private volatile Connection connection;

  Link(Bus bus, Events events) throws Failure, InterruptedException {
    this.bus = bus;
    this.events = events;
    connection = connect();
    keeper = Thread.ofVirtual().name("dbus-keeper").start(this::keep);
  }

  Reply ask(Call call) throws Failure, InterruptedException {
    return ask(call, _ -> {});
  }

  /** The first receiver has the reply before any later signal is heard. */
  Reply ask(Call call, Consumer<Reply> first) throws Failure, InterruptedException {
    Reply reply = ask(awaitConnection(), call, first);
    for (int tries = 1; reply.wasCutOff() && tries < TRIES; tries++) {
      reply = ask(awaitConnection(), call, first);
    }
    return reply;
  }

  private static Reply ask(Connection over, Call call, Consumer<Reply> first)
      throws Failure, InterruptedException {
    BlockingQueue<Reply> box = new ArrayBlockingQueue<>(1);
    over.send(call, first.andThen(box::add));
    Reply reply = box.poll(ANSWER.toSeconds(), TimeUnit.SECONDS);
    if (reply == null) {
      throw new Failure(
          "%s did not answer within %d s".formatted(call.destination(), ANSWER.toSeconds()));
    }
    return reply;
  }

  private Connection awaitConnection() throws Failure, InterruptedException {
    long start = System.nanoTime();
    while (!connection.isOpen()) {
      if (System.nanoTime() - start > RECONNECTION.toNanos()) {
        throw bus.unreachable(Reply.DISCONNECTED.text());
      }
      Thread.sleep(FIRST_PAUSE_MILLIS);
    }
    return connection;
  }

  private Connection connect() throws Failure, InterruptedException {
    Connection fresh;
    try {
      fresh = new Connection(bus.address(), this::heard);
    } catch (IOException e) {
      throw bus.unreachable(String.valueOf(e.getMessage()));
    }
    try {
      greet(fresh, Call.toBus("Hello"));
      for (String rule : Events.RULES) {
        greet(fresh, Call.toBus("AddMatch", "type='signal'," + rule));
      }
      // systemd sends no signal about units while nobody has subscribed.
      greet(fresh, Daemon.SYSTEMD.call("Subscribe"));
      return fresh;
    } catch (Failure | InterruptedException e) {
      fresh.close();
      throw e;
    }
  }

  private void greet(Connection fresh, Call call) throws Failure, InterruptedException {
    Reply reply = ask(fresh, call, _ -> {});
    if (!reply.succeeded() && !reply.error().equals("AlreadySubscribed")) {
      throw bus.unreachable(reply.text());
    }
  }

  private void heard(String path, String member, List<?> values) {
    Connection current = connection;
    if (!member.equals("NameOwnerChanged")) {
      events.heard(path, member, values);
    } else if (current != null && !"".equals(values.getLast())) {
      // systemd has executed itself anew.
      current.send(Daemon.SYSTEMD.call("Subscribe"), _ -> events.lost());
    }
  }

  private void keep() {
    try {
      while (true) {
        connection.awaitEnd();
        connection = reconnect();
        events.lost();
      }
    } catch (InterruptedException _) {
      connection.close();
    }
  }

  private Connection reconnect() throws InterruptedException {
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      Thread.sleep(pause);
      try {
        return connect();
      } catch (Failure _) {
        // Checks report it meanwhile.
      }
    }
  }

  void close() throws InterruptedException {
    keeper.interrupt();
    keeper.join();
  }
}
