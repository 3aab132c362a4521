package dev.tend.api;

import org.osgi.annotation.versioning.ConsumerType;

/** A running watch. Closing it twice is harmless. */
@ConsumerType
@FunctionalInterface
public interface Subscription extends AutoCloseable {
  /** Ends the watch and whatever it started. */
  @Override
  void close();
}
