package dev.tend.engine.world;

import org.osgi.annotation.versioning.ProviderType;

/** A request for a cluster-wide lock. For any thread; no call blocks. */
@ProviderType
public interface Claim {
  /** Where a request stands. */
  enum State {
    /** It has not been granted, or the World cannot confirm that it still holds. */
    WAITING,
    HELD,
    /** It was held, and has been taken away. It is not requested again. */
    LOST
  }

  State state();

  /** Gives the lock back, or withdraws the request. */
  void release();

  /** Has the lock stay with this host after the process ends, for as long as its facts do. */
  void keepAfterExit();
}
