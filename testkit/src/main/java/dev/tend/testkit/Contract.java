package dev.tend.testkit;

import java.time.Duration;

/** What all contracts share. */
public interface Contract {
  /** How long a test waits for something that should happen, before it fails. */
  default Duration patience() {
    return Duration.ofSeconds(30);
  }
}
