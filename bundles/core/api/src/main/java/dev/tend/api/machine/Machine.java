package dev.tend.api.machine;

import org.osgi.annotation.versioning.ProviderType;

/** The machine that Tend runs on. Each part starts on first use, and is safe for many threads. */
@ProviderType
public interface Machine {
  Processes processes();

  PathWatches pathWatches();

  Accounts accounts();

  Disk disk();

  PackageLocks packageLocks();
}
