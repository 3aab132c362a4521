package dev.tend.engine.schedule;

/** One request for a cluster-wide lock, from when a change needs it until it is given back. */
public final class ClusterLock {
  private final String name;
  private final int size;

  /** Whether it has ever been held. It may be still, while the World cannot say so. */
  boolean granted;

  boolean held;

  /** Whether this host has acted under it, in this process or in an earlier one. */
  boolean acted;

  /** How many jobs run under it. */
  int jobs;

  ClusterLock(String name, int size) {
    this.name = name;
    this.size = size;
  }

  public String name() {
    return name;
  }

  /** How many hosts may hold it; 0 if this only takes up a lock that the host has kept. */
  public int size() {
    return size;
  }
}
