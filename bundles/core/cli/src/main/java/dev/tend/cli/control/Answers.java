package dev.tend.cli.control;

import dev.tend.api.Failure;
import dev.tend.cli.shell.Interpreter;
import dev.tend.cli.show.Overview;
import dev.tend.engine.inner.WorldAdmin;

/** What the running Tend does for a client. For any thread. */
public interface Answers {
  Overview status() throws Failure, InterruptedException;

  /** Waits until the plugins and the graph that are on disk now have converged. */
  Overview awaitConverged() throws Failure, InterruptedException;

  WorldAdmin world() throws Failure;

  /** Starts the shell's bundles, if this is the first call. */
  Interpreter interpreter() throws Failure;
}
