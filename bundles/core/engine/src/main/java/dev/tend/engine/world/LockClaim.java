package dev.tend.engine.world;

import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A request for a cluster-wide lock. A lock that is granted ends with the process, until it is made
 * durable. For any thread; only {@link #makeDurable} blocks.
 */
@ProviderType
public interface LockClaim {
  /** Where a request stands. */
  enum State {
    /** It has not been granted, or the World cannot confirm that it still holds. */
    WAITING,
    HELD,
    /** It was held, and has been taken away. It is not requested again. */
    LOST
  }

  State state();

  /**
   * Has the lock outlive this process, and waits until it does or the World cannot be asked. From
   * this call on, the state is {@link State#HELD} only if the lock is durable.
   */
  void makeDurable() throws InterruptedException;

  /** Tells other hosts why the lock is held, and whether that needs an operator. */
  void explain(String reason, boolean stuck);

  /**
   * Frees the lock, since all is in order under it. A durable one is freed a moment later, and not
   * at all if Tend is stopped by then or the machine is shutting down.
   *
   * @param log hears, on any thread, what has become of a lock that was held
   */
  void release(Consumer<String> log);

  /** Ends the request. A lock that is durable stays with this host. */
  void withdraw();
}
