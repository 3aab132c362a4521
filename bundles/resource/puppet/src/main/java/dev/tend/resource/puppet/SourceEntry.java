package dev.tend.resource.puppet;

import dev.tend.api.machine.Status;

/**
 * An entry of a File's source as Puppet lists it, which may lie on the Puppet server. Only its type
 * and a checksum are known, and the policy for removals needs no more.
 */
record SourceEntry(Type type, String version) implements Status {
  @Override
  public int mode() {
    return 0;
  }

  @Override
  public long owner() {
    return 0;
  }

  @Override
  public long group() {
    return 0;
  }

  @Override
  public long size() {
    return 0;
  }

  @Override
  public long mount() {
    return 0;
  }
}
