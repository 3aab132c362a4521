package dev.tend.api.kind;

import org.osgi.annotation.versioning.ConsumerType;

/** Makes a {@link Change}. It may never be run, so a check must leave nothing open for it. */
@ConsumerType
@FunctionalInterface
public interface Action {
  /** Returns when the change is made and durable. Ends early if the thread is interrupted. */
  void run() throws Exception;
}
