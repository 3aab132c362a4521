package dev.tend.linux.process;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.machine.Accounts;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Processes;
import dev.tend.linux.libc.CFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Gives each command a {@link CommandSupervisor}, and remembers those that still run. */
public final class LinuxProcesses implements Processes, AutoCloseable {
  /** A process that is stuck in the kernel outlives even SIGKILL, so no wait is endless. */
  private static final Duration KILLING = Duration.ofSeconds(2);

  private static final int RLIMIT_NOFILE = 7;

  /** A command holds up to six descriptors, and half of the limit is left to the rest of Tend. */
  private static final int DESCRIPTORS_PER_COMMAND = 12;

  private final Accounts accounts;
  private final ProcessTable table = new ProcessTable();
  private final Semaphore slots = new Semaphore(slotCount(), true);
  private final Set<CommandSupervisor> running = ConcurrentHashMap.newKeySet();
  private boolean closed;

  public LinuxProcesses(Accounts accounts) {
    this.accounts = accounts;
  }

  /** More commands at once would use up the open files, and fail the next resource. */
  private static int slotCount() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment limits = arena.allocate(JAVA_LONG, 2);
      new CFunction("getrlimit").callInt(RLIMIT_NOFILE, limits.address());
      long soft = limits.get(JAVA_LONG, 0);
      return Math.clamp(Long.divideUnsigned(soft, DESCRIPTORS_PER_COMMAND), 1, Integer.MAX_VALUE);
    }
  }

  @Override
  public Exit run(Command command) throws Failure, InterruptedException {
    slots.acquire();
    try {
      CommandSupervisor supervisor = start(command, new CapturingSink());
      try {
        return supervisor.awaitExit();
      } catch (InterruptedException e) {
        supervisor.stopAndWait();
        throw e;
      }
    } finally {
      slots.release();
    }
  }

  @Override
  public Subscription follow(Command command, Signal signal) throws Failure {
    LineSignalSink lines = new LineSignalSink(command.arguments().getFirst(), signal);
    CommandSupervisor supervisor = start(command, lines);
    try {
      supervisor.awaitStart();
    } catch (InterruptedException e) {
      supervisor.stopAndWait();
      Thread.currentThread().interrupt();
      throw ResolvedCommand.cannotStart(command, "interrupted");
    }
    supervisor.whenDone(lines::ended);
    return () -> {
      lines.silence();
      supervisor.stopAndWait();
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
    supervisor.whenDone((_, _) -> running.remove(supervisor));
    // Spawning and polling block in C, which would pin a virtual thread to its carrier.
    Thread.ofPlatform().daemon().name("tend-command").start(supervisor);
    return supervisor;
  }
}
