package dev.tend.service.remote.fleet;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.control.output.Console.Severity;
import dev.tend.control.output.OutputLine;
import dev.tend.control.view.HostStatus;
import dev.tend.engine.input.InputGuard;
import dev.tend.service.remote.cargo.Shipper;
import dev.tend.service.remote.cargo.Standin;
import dev.tend.service.remote.cargo.Stocktaker;
import dev.tend.service.remote.ssh.Breakdown;
import dev.tend.service.remote.ssh.Connection;
import dev.tend.service.remote.ssh.Target;
import dev.tend.service.remote.wire.Frame;
import dev.tend.service.remote.wire.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The initiator's talk with one child, for as long as one connection lasts. */
final class Conversation implements AutoCloseable {
  /** One save often makes several events. */
  private static final Duration TO_SETTLE = Duration.ofMillis(10);

  private final Home home;
  private final Target target;
  private final Logbook logbook;
  private final Connection connection;
  private final Wire wire;
  private final Shipper shipper;
  private final Semaphore signals = new Semaphore(0);
  private final Map<Long, CompletableFuture<Optional<Duration>>> questions =
      new ConcurrentHashMap<>();
  private final Queue<Frame> afterDelivery = new ConcurrentLinkedQueue<>();
  private final AtomicLong asked = new AtomicLong();
  private volatile @Nullable Thread supplier;
  private volatile @Nullable Failure trouble;
  private volatile boolean begun;
  private boolean attached;
  private boolean worked;

  Conversation(Home home, Target target, Logbook logbook, Connection connection) {
    this.home = home;
    this.target = target;
    this.logbook = logbook;
    this.connection = connection;
    wire = Wire.over(connection.in(), connection.out());
    shipper = new Shipper(wire);
  }

  /** Returns the child's exit status. */
  int listen() throws IOException, InterruptedException {
    try {
      Frame hello = wire.receive();
      Orders orders = new Orders(target, home.rollout, hello.word(0), hello.word(1));
      List<String> world =
          home.door.isTunnelled()
              ? home.door.flags(orders.work(), connection.tunnelPort())
              : List.of("--world=" + home.door.world().name());
      List<String> facts = hello.words().subList(2, hello.words().size());
      supplier =
          Thread.ofPlatform()
              .daemon()
              .name("tend-supply")
              .start(() -> supply(orders, world, facts));
      Frame frame = wire.receive();
      for (; frame.sort() != Frame.Sort.END; frame = wire.receive()) {
        take(frame, orders);
      }
      return (int) frame.number(0);
    } catch (Failure | Breakdown e) {
      throw e;
    } catch (IOException ended) {
      Failure own = trouble;
      if (own != null) {
        throw own;
      }
      // A child that has heard nothing for long ends without a word, whatever the link does later.
      throw begun ? connection.breakdown().asPassing() : connection.breakdown();
    }
  }

  private void take(Frame frame, Orders orders) throws Failure {
    switch (frame.sort()) {
      case WANT -> shipper.wanted(frame.words());
      case ATTACHED -> attached = true;
      case LINE ->
          logbook.hear(
              frame.constant(0, OutputLine.Channel.class),
              frame.constant(1, Severity.class),
              frame.word(2),
              orders.inLocalTerms(frame.word(3)));
      case DOCUMENT -> logbook.reported(frame.word(0));
      case STANDING -> {
        worked |= frame.flag(0);
        logbook.stands(
            frame.flag(0), frame.flag(1), frame.flag(2), orders.inLocalTerms(frame.word(3)));
      }
      case QUIET -> {
        CompletableFuture<Optional<Duration>> question = questions.remove(frame.number(0));
        if (question != null) {
          question.complete(Optional.of(Duration.ofNanos(frame.number(1))));
        }
      }
      case TROUBLE -> throw new Failure(frame.word(0));
      default -> {}
    }
  }

  private void supply(Orders orders, List<String> world, List<String> facts) {
    try (Stocktaker stock =
        new Stocktaker(
            home.warehouse, standin(orders), facts, home.door.credentials(), home.stays())) {
      deliver(stock);
      logbook.unsent(Optional.empty());
      logbook.enter(HostStatus.State.APPLYING, "");
      begun = true;
      wire.send(Frame.of(Frame.Sort.GO, orders.forChild(world)));
      while (true) {
        signals.acquire();
        Thread.sleep(TO_SETTLE);
        signals.drainPermits();
        follow(stock);
      }
    } catch (IOException | InvalidGraphException | RuntimeException e) {
      trouble =
          new Failure(
              e instanceof Failure || e instanceof InvalidGraphException
                  ? String.valueOf(e.getMessage())
                  : e.toString());
      wire.close();
    } catch (InterruptedException _) {
      // The connection has ended.
    }
  }

  private Standin standin(Orders orders) throws InterruptedException {
    return new Standin(
        orders.forPacker(),
        target.name(),
        home.rollout.followsEdits(),
        home.warehouse.machine(),
        home.awaitControl(),
        !home.door.world().isLocal(),
        new InputGuard(
            home.warehouse.machine(),
            orders.forPacker(),
            home.stays() ? Optional.empty() : InputGuard.ONE_PASS,
            text -> logbook.log(Severity.WARNING, text)),
        signals,
        text -> logbook.log(Severity.WARNING, "warning: " + text));
  }

  private void deliver(Stocktaker stock)
      throws IOException, InvalidGraphException, InterruptedException {
    long bytes = shipper.deliver(stock);
    if (bytes > 0 && home.isVerbose()) {
      logbook.log(Severity.DEBUG, "sent " + bytes + " bytes of the graph, its files and plugins");
    }
  }

  private void follow(Stocktaker stock) throws InterruptedException {
    List<Frame> waiting = List.copyOf(afterDelivery);
    try {
      deliver(stock);
      logbook.unsent(Optional.empty());
    } catch (IOException | InvalidGraphException e) {
      if (!wire.isClosed()) {
        logbook.unsent(Optional.of("the edit was not sent: " + e.getMessage()));
      }
    }
    afterDelivery.removeAll(waiting);
    waiting.forEach(wire::send);
  }

  /**
   * Waits until the child has converged, and gives the time for which it has been quiet, or nothing
   * if the connection ends first.
   *
   * @param afresh whether it must first have what is on disk here now
   */
  Optional<Duration> awaitQuiet(boolean afresh) throws InterruptedException {
    long number = asked.incrementAndGet();
    CompletableFuture<Optional<Duration>> answer = new CompletableFuture<>();
    questions.put(number, answer);
    Frame question = Frame.of(Frame.Sort.ASK, number, afresh);
    if (afresh) {
      afterDelivery.add(question);
      signals.release();
    } else {
      wire.sendAtOnce(question);
    }
    try {
      return wire.isClosed() ? Optional.empty() : answer.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    } finally {
      questions.remove(number);
    }
  }

  /** Whether the child has got as far as holding its prefix. For the thread that listens. */
  boolean wasAttached() {
    return attached;
  }

  /** Whether the child has converged at some time. For the thread that listens. */
  boolean hasWorked() {
    return worked;
  }

  boolean hasBegun() {
    return begun;
  }

  void step() {
    wire.sendAtOnce(Frame.of(Frame.Sort.STEP));
  }

  @Override
  public void close() {
    wire.close();
    Thread thread = supplier;
    if (thread != null) {
      thread.interrupt();
    }
    questions.values().forEach(question -> question.complete(Optional.empty()));
  }
}
