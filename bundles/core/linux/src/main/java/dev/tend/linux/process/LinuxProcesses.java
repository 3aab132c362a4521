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

/** Gives each command a {@link CommandSupervisor}, and remembers those that still run. */
public final class LinuxProcesses implements Processes, AutoCloseable {
  /** A process that is stuck in the kernel outlives even SIGKILL, so no wait is endless. */
  private static final Duration STOPPING = Duration.ofSeconds(5);

  private static final Duration KILLING = Duration.ofSeconds(2);

  private final Accounts accounts;
  private final ProcessTable table = new ProcessTable();
  private final CommandSlots slots = new CommandSlots();
  private final Set<CommandSupervisor> running = new HashSet<>();
  private boolean closed;

  public LinuxProcesses(Accounts accounts) {
    this.accounts = accounts;
  }

  @Override
  public Exit run(Command command) throws Failure, InterruptedException {
    slots.acquire();
    try {
      return awaitExit(start(command, new CapturingSink()));
    } finally {
      slots.release();
    }
  }

  private static Exit awaitExit(CommandSupervisor supervisor) throws Failure, InterruptedException {
    try {
      return supervisor.awaitExit();
    } catch (InterruptedException e) {
      stop(supervisor);
      throw e;
    }
  }

  @Override
  public Subscription follow(Command command, Signal signal) throws Failure {
    LineSignalSink lines = new LineSignalSink(command.arguments().getFirst(), signal);
    CommandSupervisor supervisor = start(command, lines);
    try {
      supervisor.awaitStart();
    } catch (InterruptedException e) {
      stop(supervisor);
      Thread.currentThread().interrupt();
      throw ResolvedCommand.cannotStart(command, "interrupted");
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
    List<CommandSupervisor> supervisors;
    synchronized (this) {
      closed = true;
      supervisors = List.copyOf(running);
    }
    supervisors.forEach(CommandSupervisor::kill);
    long deadline = System.nanoTime() + KILLING.toNanos();
    for (CommandSupervisor supervisor : supervisors) {
      supervisor.awaitDone(Duration.ofNanos(deadline - System.nanoTime()));
    }
  }

  private CommandSupervisor start(Command command, OutputSink sink) throws Failure {
    CommandSupervisor supervisor = new CommandSupervisor(command, accounts, table, sink);
    synchronized (this) {
      if (closed) {
        throw ResolvedCommand.cannotStart(command, "Tend is stopping");
      }
      running.add(supervisor);
    }
    supervisor.whenDone((_, _) -> forget(supervisor));
    // Spawning and polling block in C, which would pin a virtual thread to its carrier.
    Thread.ofPlatform().daemon().name("tend-command").start(supervisor);
    return supervisor;
  }

  private synchronized void forget(CommandSupervisor supervisor) {
    running.remove(supervisor);
  }

  private static void stop(CommandSupervisor supervisor) {
    supervisor.stop();
    supervisor.awaitDone(STOPPING);
  }
}
