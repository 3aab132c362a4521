package dev.tend.api;

import org.osgi.annotation.versioning.ConsumerType;

/** How a watch speaks to its owner. Calls never block, may come from any thread, and coalesce. */
@ConsumerType
public interface Signal {
  /** The watched thing may have changed. */
  void changed();

  /** A program has begun to write a watched input. {@link #changed} follows when it is done. */
  default void writing() {}

  /** Events may have been lost, so the watched thing must be looked at again. */
  void lost();

  /** The watch goes on, but more slowly than it should. Each distinct reason is logged once. */
  void degraded(String reason);

  /** The watch has ended and will report nothing more. */
  void failed(Failure failure);

  /**
   * For a watch whose reports need a closer look before they reach the owner. A change or a loss of
   * events runs the handler, which must not block. Trouble with the watch goes straight to the
   * owner.
   */
  static Signal filtered(Signal owner, Runnable handler) {
    return new Signal() {
      @Override
      public void changed() {
        handler.run();
      }

      @Override
      public void lost() {
        handler.run();
      }

      @Override
      public void degraded(String reason) {
        owner.degraded(reason);
      }

      @Override
      public void failed(Failure failure) {
        owner.failed(failure);
      }
    };
  }

  /** For an owner that answers every report by looking again. The action must not block. */
  static Signal of(Runnable wake) {
    return new Signal() {
      @Override
      public void changed() {
        wake.run();
      }

      @Override
      public void lost() {
        wake.run();
      }

      @Override
      public void degraded(String reason) {
        wake.run();
      }

      @Override
      public void failed(Failure failure) {
        wake.run();
      }
    };
  }
}
