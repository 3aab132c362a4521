package dev.tend.resource.exec;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.Failure;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Asks an exec's guards, the cheapest first, until one holds the command back. */
record Guards(ExecSpec spec, Machine machine, CreatedPaths created) {

  /** What the check finds if a guard holds the command back, or cannot be asked. */
  Optional<Finding> verdict() throws Failure, InterruptedException {
    Optional<Finding> verdict = spec.creates().flatMap(this::look);
    if (verdict.isEmpty()) {
      verdict = ask(CommandField.ifcmd(spec), true);
    }
    return verdict.isEmpty() ? ask(CommandField.unless(spec), false) : verdict;
  }

  private Optional<Finding> look(Path path) {
    if (created.expect(path)) {
      return Optional.of(Finding.inOrder());
    }
    Path folder = path.getParent();
    while (folder != null && !Files.exists(folder, NOFOLLOW_LINKS)) {
      folder = folder.getParent();
    }
    if (folder != null && Files.isDirectory(folder) && !Files.isExecutable(folder)) {
      return Optional.of(Finding.unknown("creates: Tend may not look into " + folder));
    }
    return Optional.empty();
  }

  private Optional<Finding> ask(Optional<CommandField> guard, boolean mustSucceed)
      throws Failure, InterruptedException {
    if (guard.isEmpty()) {
      return Optional.empty();
    }
    Exit exit;
    try {
      exit = guard.get().run(machine.processes());
    } catch (Failure cannotStart) {
      // Under noop, the resource that would provide the program may not have acted.
      return Optional.of(Finding.unknown(guard.get().name() + ": " + cannotStart.message()));
    }
    guard.get().requireInTime(exit);
    return exit.succeeded() == mustSucceed ? Optional.empty() : Optional.of(Finding.inOrder());
  }
}
