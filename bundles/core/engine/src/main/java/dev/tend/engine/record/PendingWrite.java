package dev.tend.engine.record;

import dev.tend.api.Failure;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** A write to the ledger that has been queued. Its failure is logged even if nobody awaits it. */
public final class PendingWrite {
  static final PendingWrite DONE = new PendingWrite().complete(null);

  private final CountDownLatch done = new CountDownLatch(1);
  private volatile @Nullable Failure failure;

  PendingWrite complete(@Nullable Failure outcome) {
    failure = outcome;
    done.countDown();
    return this;
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Waits until it is durable, or throws what went wrong. */
  public void await() throws Failure, InterruptedException {
    if (done.getCount() > 0) {
      done.await();
    }
    if (failure != null) {
      throw failure;
    }
  }
}
