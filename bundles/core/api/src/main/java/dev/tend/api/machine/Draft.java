package dev.tend.api.machine;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A complete file under a temporary name. Close it before its {@link Folder}; that discards it
 * unless it was committed. Drafts that are written before any is committed share their syncs.
 */
@ProviderType
public interface Draft extends AutoCloseable {
  /** Where a program can examine it. */
  String path();

  /** Waits until the content is durable, then atomically replaces anything but a folder. */
  void commit() throws Failure, InterruptedException;

  /** Like {@link #commit}, but does nothing and returns false if the name is taken. */
  boolean commitIfAbsent() throws Failure, InterruptedException;

  /** Waits until the content is durable, so that a commit that follows takes no time. */
  void sync() throws Failure, InterruptedException;

  /** Adds to the end of the content. A commit does not wait until that is durable. */
  void append(Bytes more) throws Failure;

  /**
   * Like {@link #commit}, but gives a hold on the very file that it has replaced, which other
   * programs may still have open. Empty if there was none.
   */
  Optional<Entry> commitAndHoldReplaced() throws Failure, InterruptedException;

  @Override
  void close();
}
