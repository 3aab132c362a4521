package dev.tend.api;

import org.osgi.annotation.versioning.ProviderType;

/** How a watch speaks to its owner. Calls never block, may come from any thread, and coalesce. */
@ProviderType
public interface Signal {
  /** The watched thing may have changed. */
  void changed();

  /** Events may have been lost, so the watched thing must be looked at again. */
  void lost();

  /** The watch goes on, but more slowly than it should. Each distinct reason is logged once. */
  void degraded(String reason);

  /** The watch has ended and will report nothing more. */
  void failed(Failure failure);
}
