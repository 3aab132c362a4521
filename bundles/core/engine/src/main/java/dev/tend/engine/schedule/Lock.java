package dev.tend.engine.schedule;

import dev.tend.engine.bind.Meta;

/** One request for a cluster-wide lock, from when a change needs it until it is given back. */
public final class Lock {
  private final Meta.Semaphore wanted;

  /** Whether it has ever been held. It may be still, while the World cannot say so. */
  boolean granted;

  boolean held;

  /** How many jobs run under it. */
  int jobs;

  Lock(Meta.Semaphore wanted) {
    this.wanted = wanted;
  }

  public String name() {
    return wanted.name();
  }

  public int size() {
    return wanted.size();
  }
}
