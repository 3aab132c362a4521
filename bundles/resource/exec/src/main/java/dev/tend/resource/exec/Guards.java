package dev.tend.resource.exec;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Exit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Asks an exec's guards in turn, until one holds the command back. */
record Guards(ExecSpec spec, Context context, CreatedPaths created) {
  /** What the check finds if a guard holds the command back, or cannot be asked. */
  Optional<Finding> verdict() throws Failure, InterruptedException {
    for (CreatedPaths.Sought path : spec.sought()) {
      Optional<Finding> verdict = look(path);
      if (verdict.isPresent()) {
        return verdict;
      }
    }
    for (CommandField guard : CommandField.guards(spec)) {
      Optional<Finding> verdict = ask(guard);
      if (verdict.isPresent()) {
        return verdict;
      }
    }
    return Optional.empty();
  }

  private Optional<Finding> look(CreatedPaths.Sought sought) {
    if (created.expect(sought)) {
      return Optional.of(Finding.inOrder());
    }
    Path folder = sought.path().getParent();
    while (folder != null && !Files.exists(folder, NOFOLLOW_LINKS)) {
      folder = folder.getParent();
    }
    if (folder != null && Files.isDirectory(folder) && !Files.isExecutable(folder)) {
      return Optional.of(Finding.unknown("creates: Tend may not look into " + folder));
    }
    return Optional.empty();
  }

  private Optional<Finding> ask(CommandField guard) throws Failure, InterruptedException {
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
