package dev.tend.launcher.spi;

import java.util.List;

/** The service that the launcher runs once the bundles have started. */
public interface Program {
  /** Runs on the main thread, and returns the exit status. */
  int run(List<String> arguments, StopSignals signals);
}
