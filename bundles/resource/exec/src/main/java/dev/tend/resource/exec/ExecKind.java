package dev.tend.resource.exec;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Output;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Planning;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.resource.exec.CreatedPathWatches.GuardPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Runs a command when its cause and its guards say so. */
@Component
@Kind("exec")
public final class ExecKind implements Resource<ExecSpec> {
  private static final String RAN = "ran";

  private final CreatedPathWatches created = new CreatedPathWatches();

  @Override
  public Finding check(ExecSpec want, Context context) throws Failure, InterruptedException {
    for (CommandField field : CommandField.all(want)) {
      field.requireShellIfNeeded();
    }
    if (!isDue(want, context.cause())) {
      return Finding.inOrder();
    }
    Finding verdict = evaluateGuards(want, context);
    if (verdict instanceof Finding.InOrder
        && context.planning().filter(Planning::followsChange).isPresent()) {
      return Finding.unknown("its guard would skip it now, but an earlier change may alter that");
    } else if (verdict != null) {
      return verdict;
    }
    Change change =
        Finding.change(
                context.cause() == Cause.REFRESH ? Change.Verb.REFRESH : Change.Verb.UPDATE,
                List.of(Diff.of("cmd", Optional.empty(), CommandField.cmd(want).summary(context))),
                () -> run(want, context))
            // The ledger takes the prior state of parts from repairs too, so a run counts even if
            // the resource was in order at first.
            .withPriorOfParts(Value.Mapping.of(Map.of(RAN, true)))
            .waitingForPackages();
    return want.isGuarded() && !want.refreshonly() ? change : change.always();
  }

  /** The finding of the first guard that skips the command or cannot be evaluated, if any does. */
  private @Nullable Finding evaluateGuards(ExecSpec want, Context context)
      throws Failure, InterruptedException {
    for (GuardPath guard : want.guardPaths()) {
      if (created.armIfExists(guard)) {
        return Finding.inOrder();
      }
      Path folder = guard.path().getParent();
      while (folder != null && !Files.exists(folder, NOFOLLOW_LINKS)) {
        folder = folder.getParent();
      }
      if (folder != null && Files.isDirectory(folder) && !Files.isExecutable(folder)) {
        return Finding.unknown("creates: Tend may not look into " + folder);
      }
    }
    for (CommandField guard : CommandField.guards(want)) {
      Exit exit;
      try {
        exit = guard.run(context);
      } catch (Failure cannotStart) {
        // Under noop, the resource that would provide the program may not have acted.
        return Finding.unknown(guard.name() + ": " + cannotStart.message());
      }
      guard.requireInTime(exit, context);
      if (exit.succeeded() != guard.mustSucceed()) {
        return Finding.inOrder();
      }
    }
    return null;
  }

  @Override
  public boolean leavesState() {
    return false;
  }

  @Override
  public Finding undo(ExecSpec want, Past past, Context context) {
    CommandField undocmd = CommandField.undocmd(want).orElse(null);
    if (undocmd == null || past.prior().get(RAN).isEmpty()) {
      return Finding.inOrder();
    }
    return Finding.change(
            Change.Verb.REMOVE,
            List.of(Diff.of("undocmd", Optional.empty(), undocmd.summary(context))),
            () -> {
              Exit exit = undocmd.run(context);
              undocmd.requireInTime(exit, context);
              if (!exit.succeeded()) {
                throw undocmd.failure("exited with status " + exit.status(), exit, context);
              }
            })
        .always()
        .waitingForPackages();
  }

  private static boolean isDue(ExecSpec want, Cause cause) {
    if (want.refreshonly()) {
      return cause == Cause.REFRESH || (cause == Cause.EVENT && want.watchcmd().isPresent());
    }
    return want.isGuarded() || cause != Cause.RECHECK;
  }

  private void run(ExecSpec want, Context context) throws Failure, InterruptedException {
    CommandField cmd = CommandField.cmd(want);
    Exit exit = cmd.run(context);
    for (int tried = 1;
        tried < want.tries() && !exit.timedOut() && !want.returns().contains(exit.status());
        tried++) {
      Thread.sleep(Math.round(want.trySleep() * 1000));
      exit = cmd.run(context);
    }
    boolean missing = false;
    for (GuardPath path : want.guardPaths()) {
      missing |= !created.armIfExists(path) && !path.followsLinks();
    }
    cmd.requireInTime(exit, context);
    if (!want.returns().contains(exit.status())) {
      boolean usual = want.returns().equals(List.of(0));
      String allowed = usual ? "" : "; returns allows " + want.returns();
      throw cmd.failure("exited with status " + exit.status() + allowed, exit, context);
    }
    if (missing) {
      String what = "did not make " + want.creates().get() + "; correct creates, or the command";
      throw cmd.failure(what, exit, context);
    }
    if (want.logOutput() == ExecSpec.LogOutput.ALWAYS) {
      context.mask(exit.output().lossyText()).lines().forEach(context.log()::info);
    }
    if (want.logOutput() != ExecSpec.LogOutput.NEVER) {
      publish("stdout", exit.stdout(), exit, context);
      publish("stderr", exit.stderr(), exit, context);
      publish("output", exit.output(), exit, context);
    }
  }

  /**
   * Only the end of a truncated stream is left. A reader would take that for the whole, and perhaps
   * write it to a file.
   */
  private static void publish(String output, Bytes stream, Exit exit, Context context) {
    if (exit.truncated() && stream.size() >= Exit.outputLimit()) {
      context.log().debug(output + " is not published: it passed the limit of 1 MiB");
    } else {
      context.publish(output, stream);
    }
  }

  @Override
  public void watch(ExecSpec want, Watches watches) throws IOException {
    if (!want.refreshonly()) {
      for (GuardPath path : want.guardPaths()) {
        watches.add(created.watch(path, watches));
      }
    }
    if (want.every() > 0) {
      watches.every(Duration.ofSeconds(want.every()));
    }
    CommandField watchcmd = CommandField.watchcmd(want).orElse(null);
    if (watchcmd != null) {
      watchcmd.requireShellIfNeeded();
      Command command = watchcmd.command(watchcmd.arguments());
      watches.add(watches.machine().processes().follow(command, watches.signal()));
    }
  }

  @Override
  public Uids uids(ExecSpec want) {
    Set<Uid> needed = new LinkedHashSet<>();
    want.cwd().ifPresent(cwd -> needed.add(Uid.path(cwd)));
    for (CommandField field : CommandField.all(want)) {
      // With a shell there are two programs: the shell, and what its text begins with.
      Stream.concat(field.arguments().stream().limit(1), field.words().stream().limit(1))
          .filter(program -> program.startsWith("/") && !program.contains("\0"))
          .forEach(program -> needed.add(Uid.path(Path.of(program))));
    }
    want.user().ifPresent(user -> needed.add(Uid.user(user)));
    want.group().ifPresent(group -> needed.add(Uid.group(group)));
    Uids uids = Uids.NONE;
    for (Uid uid : needed) {
      uids = uids.needs(uid);
    }
    return uids;
  }

  @Override
  public void validate(ExecSpec want, Objections objections) {
    ExecSpecRules.validate(want, objections);
  }

  @Override
  public List<Output> outputs() {
    return List.of(
        output("stdout", "standard output"),
        output("stderr", "standard error"),
        output("output", "both streams"));
  }

  private static Output output(String name, String stream) {
    String doc = "What cmd wrote to " + stream + " when it last succeeded, unless over 1 MiB.";
    return new Output(name, doc, Output.Storage.KEPT);
  }

  /** An undo runs {@code undocmd}, with the environment of the other commands. */
  @Override
  public Optional<String> standInForUndo(ExecSpec want, String field) {
    return switch (field) {
      case "cmd", "ifcmd", "unless", "watchcmd", "guards", "creates" -> Optional.of("/secret");
      case "env" -> want.undocmd().isEmpty() ? Optional.of("/secret") : Optional.empty();
      default -> Optional.empty();
    };
  }
}
