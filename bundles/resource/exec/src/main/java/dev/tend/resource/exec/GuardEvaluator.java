package dev.tend.resource.exec;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Exit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Evaluates an exec's guards in order, until one keeps the command from running. */
record GuardEvaluator(ExecSpec spec, Context context, CreatedPathWatches created) {
  /**
   * The finding if a guard keeps the command from running or cannot be evaluated. Empty if the
   * command is to run.
   */
  Optional<Finding> evaluate() throws Failure, InterruptedException {
    for (CreatedPathWatches.GuardPath path : spec.guardPaths()) {
      Optional<Finding> verdict = checkPath(path);
      if (verdict.isPresent()) {
        return verdict;
      }
    }
    for (CommandField guard : CommandField.guards(spec)) {
      Optional<Finding> verdict = runGuard(guard);
      if (verdict.isPresent()) {
        return verdict;
      }
    }
    return Optional.empty();
  }

  private Optional<Finding> checkPath(CreatedPathWatches.GuardPath guard) {
    if (created.armIfExists(guard)) {
      return Optional.of(Finding.inOrder());
    }
    Path folder = guard.path().getParent();
    while (folder != null && !Files.exists(folder, NOFOLLOW_LINKS)) {
      folder = folder.getParent();
    }
    if (folder != null && Files.isDirectory(folder) && !Files.isExecutable(folder)) {
      return Optional.of(Finding.unknown("creates: Tend may not look into " + folder));
    }
    return Optional.empty();
  }

  private Optional<Finding> runGuard(CommandField guard) throws Failure, InterruptedException {
    Exit exit;
    try {
      exit = guard.run(context);
    } catch (Failure cannotStart) {
      // Under noop, the resource that would provide the program may not have acted.
      return Optional.of(Finding.unknown(guard.name() + ": " + cannotStart.message()));
    }
    guard.requireInTime(exit, context);
    return exit.succeeded() == guard.mustSucceed()
        ? Optional.empty()
        : Optional.of(Finding.inOrder());
  }
}
