package dev.tend.api.machine;

import dev.tend.api.Failure;
import java.nio.file.Path;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Tells what the package managers are doing, from their locks. A question takes microseconds, and
 * takes no lock. A user who may not read the lock files sees no holders. Most kinds need only
 * {@code Change.waitingForPackages()}.
 */
@ProviderType
public interface PackageLocks {
  /**
   * A process that has a write lock on a file.
   *
   * @param process its name for people, such as "apt-get (process 812)"
   * @param waitsForTend whether it has started this Tend or a {@code tend wait}, as from a
   *     maintainer script. It cannot finish before Tend does, so Tend must not wait for it.
   */
  record Holder(String process, boolean waitsForTend) {}

  /**
   * If dpkg, apt, rpm or dnf is changing packages now, a reason for {@code Finding.waiting}. The
   * gaps between the dpkg runs of one apt count, and so do the transactions of Tend's own {@code
   * pkg}. A tool that only downloads or asks for confirmation does not, nor does one that waits for
   * Tend.
   */
  Optional<String> openTransaction();

  /** Who has a POSIX write lock on the file. Never ask about a file that Tend itself locks. */
  Optional<Holder> holderOf(Path lockFile);

  /**
   * For an action, just before a step that would disturb a transaction.
   *
   * @throws Failure that asks for a {@linkplain Failure#checkAgain new check}, if one is open
   */
  default void requireNoTransaction() throws Failure {
    Optional<String> transaction = openTransaction();
    if (transaction.isPresent()) {
      throw new Failure(transaction.get()).checkAgain();
    }
  }
}
