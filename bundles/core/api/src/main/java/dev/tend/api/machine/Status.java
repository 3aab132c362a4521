package dev.tend.api.machine;

import org.osgi.annotation.versioning.ProviderType;

/** What an {@link Entry} was like at one moment. Immutable. */
@ProviderType
public interface Status {
  /** The sorts of entry. */
  enum Type {
    FILE,
    FOLDER,
    LINK,
    FIFO,
    SOCKET,
    DEVICE
  }

  /**
   * For {@link dev.tend.api.kind.Context#sourceHolds}: an entry of a source that is not on this
   * machine, of which only the type and a checksum are known. Its numbers are all 0.
   */
  static Status ofRemote(Type type, String version) {
    record Remote(
        Type type, String version, int mode, long owner, long group, long size, long mount)
        implements Status {}
    return new Remote(type, version, 0, 0, 0, 0, 0);
  }

  Type type();

  /** The 12 permission bits. */
  int mode();

  long owner();

  long group();

  long size();

  /** A number that differs between a folder and an entry that is mounted in it. */
  long mount();

  /** Text that differs once the entry has been replaced, written to or given other attributes. */
  String version();
}
