package dev.tend.service.remote.child;

import dev.tend.api.Failure;
import dev.tend.api.machine.Machine;
import dev.tend.control.output.Console;
import dev.tend.control.output.OutputLine;
import dev.tend.control.spi.InitiatorLink;
import dev.tend.engine.inner.InnerRun;
import dev.tend.host.Deployer;
import dev.tend.service.remote.cargo.Depot;
import dev.tend.service.remote.wire.Frame;
import dev.tend.service.remote.wire.Wire;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Does what arrives on standard input, and sends all output to standard output, as frames. */
public final class Child implements InitiatorLink {
  private static final Duration TO_SAY_GOODBYE = Duration.ofSeconds(20);

  /**
   * Where things are on this host.
   *
   * @param work is deleted when the child has ended
   * @param kept has the content that stays for the next run
   */
  public record Places(Path tend, Path prefix, Path work, Path kept) {}

  private final Wire wire;
  private final Depot depot;
  private final Reporter reporter;
  private final Leash leash;
  private final Installation installation;
  private final BlockingQueue<Frame> orders = new ArrayBlockingQueue<>(1);
  private List<String> words = List.of();
  private boolean installs;

  private Child(Places places, Machine machine, Deployer deployer, Runnable interrupt)
      throws IOException {
    depot = new Depot(places.work(), places.kept());
    wire =
        Wire.over(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out));
    reporter = new Reporter(wire, deployer);
    leash = new Leash(interrupt, this::release);
    installation = new Installation(places, machine);
  }

  public static Child awaitOrders(
      Places places, List<String> facts, Machine machine, Deployer deployer, Runnable interrupt)
      throws IOException, InterruptedException {
    // A plugin that prints must not garble the frames.
    System.setOut(System.err);
    Child child = new Child(places, machine, deployer, interrupt);
    List<String> hello =
        new ArrayList<>(List.of(places.prefix().toString(), places.work().toString()));
    hello.addAll(facts);
    child.wire.send(Frame.of(Frame.Sort.HELLO, hello));
    child.leash.start();
    Thread.ofPlatform().daemon().name("tend-orders").start(child::listen);
    child.takeOrders();
    return child;
  }

  private void takeOrders() throws IOException, InterruptedException {
    Frame go = orders.take();
    try {
      if (go.sort() != Frame.Sort.GO) {
        throw new Failure("the initiator has gone");
      }
      installs = go.flag(0);
      words = go.words().subList(1, go.words().size());
      if (installs) {
        installation.makeWay();
      }
    } catch (Failure e) {
      wire.send(Frame.of(Frame.Sort.TROUBLE, e.message()));
      hangUp();
      throw e;
    }
  }

  private void listen() {
    try {
      while (true) {
        leash.expect();
        Frame frame = wire.receive();
        leash.heard();
        obey(frame);
      }
    } catch (IOException e) {
      leash.snap();
    }
  }

  private void obey(Frame frame) throws Failure {
    try {
      switch (frame.sort()) {
        case ITEM -> depot.note(frame);
        case CHUNK -> depot.append(frame.data());
        case BLOB -> depot.store(frame.word(0));
        case OFFER -> wire.send(Frame.of(Frame.Sort.WANT, depot.settle()));
        case GO -> orders.offer(frame);
        case ASK -> reporter.answer(frame.number(0), frame.flag(1));
        case STEP -> leash.step();
        default -> {}
      }
    } catch (IOException e) {
      wire.send(
          Frame.of(
              Frame.Sort.TROUBLE, "the graph's files cannot be stored there: " + e.getMessage()));
      throw new Failure("cannot go on");
    }
  }

  /** Nobody listens any more, so nothing may wait for the wire or for orders. */
  private void release() {
    wire.close();
    orders.offer(Frame.of(Frame.Sort.END));
  }

  @Override
  public List<String> commandLine() {
    return words;
  }

  @Override
  public String graphSource() {
    return installation.settled(words.get(1));
  }

  @Override
  public void attach(InnerRun run) {
    wire.send(Frame.of(Frame.Sort.ATTACHED));
    leash.attach(run);
    reporter.attach(run.control());
  }

  @Override
  public void line(OutputLine line) {
    wire.send(Frame.of(Frame.Sort.LINE, line.use(), line.tone(), line.origin(), line.text()));
  }

  @Override
  public void document(String text) {
    wire.send(Frame.of(Frame.Sort.DOCUMENT, text));
  }

  @Override
  public int end(int status) {
    try {
      try {
        if (installs) {
          install(status);
        }
        wire.send(Frame.of(Frame.Sort.END, status));
      } catch (IOException e) {
        wire.send(Frame.of(Frame.Sort.TROUBLE, String.valueOf(e.getMessage())));
      }
      hangUp();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return 0;
  }

  private void install(int status) throws IOException, InterruptedException {
    // The status is a detailed one, in which 2 stands for changes.
    if (status == 0 || status == 2) {
      try {
        installation.install(words);
      } catch (IOException e) {
        installation.giveUp();
        throw e;
      }
      line(
          new OutputLine(
              OutputLine.Channel.LOG,
              Console.Severity.GOOD,
              "",
              "",
              "installed and started tend.service"));
    } else {
      installation.giveUp();
      line(
          new OutputLine(
              OutputLine.Channel.LOG,
              Console.Severity.WARNING,
              "",
              "",
              "nothing is installed, since not all is in order"));
    }
  }

  private void hangUp() throws InterruptedException {
    wire.close();
    wire.awaitWritten(leash.hasSnapped() ? Duration.ofMillis(500) : TO_SAY_GOODBYE);
  }
}
