package dev.tend.service.remote.child;

import dev.tend.api.Failure;
import dev.tend.api.machine.Machine;
import dev.tend.control.output.Console;
import dev.tend.control.output.OutputLine;
import dev.tend.control.spi.InitiatorLink;
import dev.tend.engine.inner.InnerRun;
import dev.tend.host.Deployer;
import dev.tend.service.remote.transfer.FileReceiver;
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
public final class RemoteChild implements InitiatorLink {
  private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(20);

  /**
   * Where things are on this host.
   *
   * @param work is deleted when the child has ended
   * @param kept has the content that stays for the next run
   */
  public record Folders(Path tend, Path prefix, Path work, Path kept) {}

  private final Wire wire;
  private final FileReceiver receiver;
  private final StatusReporter reporter;
  private final InitiatorWatchdog watchdog;
  private final ServiceInstaller installer;
  private final BlockingQueue<Frame> startFrame = new ArrayBlockingQueue<>(1);
  private List<String> words = List.of();
  private boolean installs;

  private RemoteChild(Folders folders, Machine machine, Deployer deployer, Runnable interrupt)
      throws IOException {
    receiver = new FileReceiver(folders.work(), folders.kept());
    wire =
        Wire.over(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out));
    reporter = new StatusReporter(wire, deployer);
    watchdog = new InitiatorWatchdog(interrupt, this::disconnect);
    installer = new ServiceInstaller(folders, machine);
  }

  public static RemoteChild awaitCommandLine(
      Folders folders, List<String> facts, Machine machine, Deployer deployer, Runnable interrupt)
      throws IOException, InterruptedException {
    // A plugin that prints must not garble the frames.
    System.setOut(System.err);
    RemoteChild child = new RemoteChild(folders, machine, deployer, interrupt);
    List<String> hello =
        new ArrayList<>(List.of(folders.prefix().toString(), folders.work().toString()));
    hello.addAll(facts);
    child.wire.send(Frame.of(Frame.Sort.HELLO, hello));
    child.watchdog.start();
    Thread.ofPlatform().daemon().name("tend-orders").start(child::listen);
    child.receiveCommandLine();
    return child;
  }

  private void receiveCommandLine() throws IOException, InterruptedException {
    Frame go = startFrame.take();
    try {
      if (go.sort() != Frame.Sort.GO) {
        throw new Failure("the initiator has gone");
      }
      installs = go.flag(0);
      words = go.words().subList(1, go.words().size());
      if (installs) {
        installer.stopOldService();
      }
    } catch (Failure e) {
      wire.send(Frame.of(Frame.Sort.TROUBLE, e.message()));
      flushAndClose();
      throw e;
    }
  }

  private void listen() {
    try {
      while (true) {
        watchdog.beginWaiting();
        Frame frame = wire.receive();
        watchdog.endWaiting();
        handle(frame);
      }
    } catch (IOException e) {
      watchdog.initiatorLost();
    }
  }

  private void handle(Frame frame) throws Failure {
    try {
      switch (frame.sort()) {
        case ITEM -> receiver.addItem(frame);
        case CHUNK -> receiver.append(frame.data());
        case BLOB -> receiver.store(frame.word(0));
        case OFFER -> wire.send(Frame.of(Frame.Sort.WANT, receiver.applyOffer()));
        case GO -> startFrame.offer(frame);
        case ASK -> reporter.answer(frame.number(0), frame.flag(1));
        case STEP -> watchdog.takeStopStep();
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
  private void disconnect() {
    wire.close();
    startFrame.offer(Frame.of(Frame.Sort.END));
  }

  @Override
  public List<String> commandLine() {
    return words;
  }

  @Override
  public String graphSource() {
    return installer.asInstalled(words.get(1));
  }

  @Override
  public void attach(InnerRun run) {
    wire.send(Frame.of(Frame.Sort.ATTACHED));
    watchdog.attach(run);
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
      flushAndClose();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return 0;
  }

  private void install(int status) throws IOException, InterruptedException {
    // The status is a detailed one, in which 2 stands for changes.
    if (status == 0 || status == 2) {
      try {
        installer.install(words);
      } catch (IOException e) {
        installer.restartOldService();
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
      installer.restartOldService();
      line(
          new OutputLine(
              OutputLine.Channel.LOG,
              Console.Severity.WARNING,
              "",
              "",
              "nothing is installed, since not all is in order"));
    }
  }

  private void flushAndClose() throws InterruptedException {
    wire.close();
    wire.awaitWritten(watchdog.isInitiatorLost() ? Duration.ofMillis(500) : FLUSH_TIMEOUT);
  }
}
