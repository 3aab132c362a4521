package dev.tend.linux;

import dev.tend.api.Subscription;
import dev.tend.api.machine.Accounts;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.PackageLocks;
import dev.tend.api.machine.PathWatches;
import dev.tend.api.machine.Processes;
import dev.tend.linux.disk.LinuxDisk;
import dev.tend.linux.process.LinuxProcesses;
import dev.tend.linux.watch.InotifyWatches;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** The local machine. A run pays only for the parts that it uses. */
@Component(service = Machine.class)
public final class LinuxMachine implements Machine, Subscription {
  private final Disk disk =
      new LinuxDisk(
          new LinuxDisk.WatchedWrites() {
            @Override
            public boolean isUnclosed(String path, boolean empty) {
              InotifyWatches watches = pathWatches;
              return watches != null && watches.hasUnclosedWrite(path, empty);
            }
          });
  private @Nullable LinuxProcesses processes;
  private volatile @Nullable InotifyWatches pathWatches;
  private boolean closed;

  @Override
  public Disk disk() {
    return disk;
  }

  @Override
  public PackageLocks packageLocks() {
    return new LinuxPackageLocks();
  }

  @Override
  public Accounts accounts() {
    return new NameService();
  }

  @Override
  public synchronized Processes processes() {
    if (processes == null) {
      processes = new LinuxProcesses(accounts());
      if (closed) {
        processes.close();
      }
    }
    return processes;
  }

  @Override
  public synchronized PathWatches pathWatches() {
    if (pathWatches == null) {
      pathWatches = new InotifyWatches();
      if (closed) {
        pathWatches.close();
      }
    }
    return pathWatches;
  }

  /** Kills the commands that still run, with no grace, and ends every watch. */
  @Deactivate
  @Override
  public synchronized void close() {
    closed = true;
    if (processes != null) {
      processes.close();
    }
    if (pathWatches != null) {
      pathWatches.close();
    }
  }
}
