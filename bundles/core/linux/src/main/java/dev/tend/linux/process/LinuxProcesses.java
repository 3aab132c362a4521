package dev.tend.linux.process;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.machine.Accounts;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Processes;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gives each command a {@link Supervisor}, and remembers those that still run. */
public final class LinuxProcesses implements Processes, AutoCloseable {
  /** A process that is stuck in the kernel outlives even SIGKILL, so no wait is endless. */
  private static final Duration STOPPING = Duration.ofSeconds(5);

  private static final Duration KILLING = Duration.ofSeconds(2);

  private final Accounts accounts;
  private final ProcessTable table = new ProcessTable();
  private final Places places = new Places();
  private final Set<Supervisor> running = new HashSet<>();
  private boolean closed;

  public LinuxProcesses(Accounts accounts) {
    this.accounts = accounts;
  }

  @Override
  public Exit run(Command command) throws Failure, InterruptedException {
    places.take();
    try {
      return awaitExit(start(command, new Capture()));
    } finally {
      places.giveBack();
    }
  }

  private static Exit awaitExit(Supervisor supervisor) throws Failure, InterruptedException {
    try {
      return supervisor.awaitExit();
    } catch (InterruptedException e) {
      stop(supervisor);
      throw e;
    }
  }

  @Override
  public Subscription follow(Command command, Signal signal) throws Failure {
    Lines lines = new Lines(command.arguments().getFirst(), signal);
    Supervisor supervisor = start(command, lines);
    try {
      supervisor.awaitStart();
    } catch (InterruptedException e) {
      stop(supervisor);
      Thread.currentThread().interrupt();
      throw Launch.cannotStart(command, "interrupted");
    }
    supervisor.whenDone(lines::ended);
    return () -> {
      lines.silence();
      stop(supervisor);
    };
  }

  /** Kills every command that still runs, with no grace. */
  @Override
  public void close() {
    List<Supervisor> supervisors;
    synchronized (this) {
      closed = true;
      supervisors = List.copyOf(running);
    }
    supervisors.forEach(Supervisor::kill);
    long deadline = System.nanoTime() + KILLING.toNanos();
    for (Supervisor supervisor : supervisors) {
      supervisor.awaitDone(Duration.ofNanos(deadline - System.nanoTime()));
    }
  }

  private Supervisor start(Command command, Sink sink) throws Failure {
    Supervisor supervisor = new Supervisor(command, accounts, table, sink);
    synchronized (this) {
      if (closed) {
        throw Launch.cannotStart(command, "Tend is stopping");
      }
      running.add(supervisor);
    }
    supervisor.whenDone((_, _) -> forget(supervisor));
    // Spawning and polling block in C, which would pin a virtual thread to its carrier.
    Thread.ofPlatform().daemon().name("tend-command").start(supervisor);
    return supervisor;
  }

  private synchronized void forget(Supervisor supervisor) {
    running.remove(supervisor);
  }

  private static void stop(Supervisor supervisor) {
    supervisor.stop();
    supervisor.awaitDone(STOPPING);
  }
}
