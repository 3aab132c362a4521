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
final class ReconnectingConnection implements BusChannel {
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(90);
  private static final Duration RECONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final long FIRST_DELAY_MILLIS = 20;
  private static final long LONGEST_DELAY_MILLIS = 2000;
  private static final int TRIES = 3;

  private final Bus bus;
  private final SignalDispatcher signals;
  private final Thread reconnector;
  private volatile BusConnection connection;

  ReconnectingConnection(Bus bus, SignalDispatcher signals) throws Failure, InterruptedException {
    this.bus = bus;
    this.signals = signals;
    connection = connect();
    reconnector = Thread.ofVirtual().name("dbus-reconnector").start(this::reconnectUntilClosed);
  }

  @Override
  public BusReply call(BusCall call, Consumer<BusReply> first)
      throws Failure, InterruptedException {
    BusReply reply = call(awaitConnection(), call, first);
    for (int tries = 1; reply.wasDisconnected() && tries < TRIES; tries++) {
      reply = call(awaitConnection(), call, first);
    }
    return reply;
  }

  private static BusReply call(BusConnection over, BusCall call, Consumer<BusReply> first)
      throws Failure, InterruptedException {
    BlockingQueue<BusReply> replies = new ArrayBlockingQueue<>(1);
    over.send(call, first.andThen(replies::add));
    BusReply reply = replies.poll(REPLY_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    if (reply == null) {
      throw new Failure(
          "%s did not answer within %d s".formatted(call.destination(), REPLY_TIMEOUT.toSeconds()));
    }
    return reply;
  }

  private BusConnection awaitConnection() throws Failure, InterruptedException {
    long start = System.nanoTime();
    while (!connection.isOpen()) {
      if (System.nanoTime() - start > RECONNECT_TIMEOUT.toNanos()) {
        throw bus.unreachable(BusReply.DISCONNECTED.text());
      }
      Thread.sleep(FIRST_DELAY_MILLIS);
    }
    return connection;
  }

  private BusConnection connect() throws Failure, InterruptedException {
    BusConnection fresh;
    try {
      fresh = new BusConnection(bus.address(), this::onSignal);
    } catch (IOException e) {
      throw bus.unreachable(String.valueOf(e.getMessage()));
    }
    try {
      requireSetupCall(fresh, BusCall.toBus("Hello"));
      for (String rule : SignalDispatcher.MATCH_RULES) {
        requireSetupCall(fresh, BusCall.toBus("AddMatch", "type='signal'," + rule));
      }
      // systemd sends no signal about units while nobody has subscribed.
      requireSetupCall(fresh, SystemdDaemon.SYSTEMD.call("Subscribe"));
      return fresh;
    } catch (Failure | InterruptedException e) {
      fresh.close();
      throw e;
    }
  }

  private void requireSetupCall(BusConnection fresh, BusCall call)
      throws Failure, InterruptedException {
    BusReply reply = call(fresh, call, _ -> {});
    if (!reply.succeeded() && !reply.error().equals("AlreadySubscribed")) {
      throw bus.unreachable(reply.text());
    }
  }

  private void onSignal(String path, String member, List<?> values) {
    BusConnection current = connection;
    if (!member.equals("NameOwnerChanged")) {
      signals.onSignal(path, member, values);
    } else if (current != null && !"".equals(values.getLast())) {
      // systemd has restarted, as after daemon-reexec, so subscribe again.
      current.send(SystemdDaemon.SYSTEMD.call("Subscribe"), _ -> signals.reportLostSignals());
    }
  }

  private void reconnectUntilClosed() {
    try {
      while (true) {
        connection.awaitClose();
        connection = reconnect();
        signals.reportLostSignals();
      }
    } catch (InterruptedException _) {
      connection.close();
    }
  }

  private BusConnection reconnect() throws InterruptedException {
    for (long delay = FIRST_DELAY_MILLIS; ; delay = Math.min(2 * delay, LONGEST_DELAY_MILLIS)) {
      Thread.sleep(delay);
      try {
        return connect();
      } catch (Failure _) {
        // Until a connection succeeds, each call reports that the bus cannot be reached.
      }
    }
  }

  @Override
  public void close() throws InterruptedException {
    reconnector.interrupt();
    reconnector.join();
  }
}
