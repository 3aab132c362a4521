package dev.tend.resource.exec;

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
import dev.tend.api.machine.Exit;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
      MissingShellCheck.requireShellIfNeeded(field);
    }
    if (!isDue(want, context.cause())) {
      return Finding.inOrder();
    }
    Optional<Finding> verdict = new GuardEvaluator(want, context, created).evaluate();
    if (verdict.isPresent()) {
      boolean mayChange =
          verdict.get() instanceof Finding.InOrder
              && context.planning().filter(Planning::followsChange).isPresent();
      return mayChange
          ? Finding.unknown("its guard would skip it now, but an earlier change may alter that")
          : verdict.get();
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
    for (CreatedPathWatches.GuardPath path : want.guardPaths()) {
      missing |= !created.armIfExists(path) && !path.followsLinks();
    }
    cmd.requireInTime(exit, context);
    if (!want.returns().contains(exit.status())) {
      boolean usual = want.returns().equals(List.of(0));
      String allowed = usual ? "" : "; returns allows " + want.returns();
      throw cmd.failure("exited with status " + exit.status() + allowed, exit, context);
    }
    if (missing) {
      throw cmd.failure(
          "did not make " + want.creates().get() + "; correct creates, or the command",
          exit,
          context);
    }
    if (want.logOutput() == ExecSpec.LogOutput.ALWAYS) {
      context.mask(exit.output().lossyText()).lines().forEach(context.log()::info);
    }
    if (want.logOutput() != ExecSpec.LogOutput.NEVER) {
      ExecOutputs.publish(exit, context);
    }
  }

  @Override
  public void watch(ExecSpec want, Watches watches) throws IOException {
    if (!want.refreshonly()) {
      for (CreatedPathWatches.GuardPath path : want.guardPaths()) {
        watches.add(created.watch(path, watches));
      }
    }
    if (want.every() > 0) {
      watches.every(Duration.ofSeconds(want.every()));
    }
    Optional<CommandField> watchcmd = CommandField.watchcmd(want);
    if (watchcmd.isPresent()) {
      MissingShellCheck.requireShellIfNeeded(watchcmd.get());
      watches.add(watches.machine().processes().follow(watchcmd.get().command(), watches.signal()));
    }
  }

  @Override
  public Uids uids(ExecSpec want) {
    List<String> programs = new ArrayList<>();
    for (CommandField field : CommandField.all(want)) {
      // With a shell these are two: the shell, and what its text begins with.
      field.arguments().stream().findFirst().ifPresent(programs::add);
      field.words().stream().findFirst().ifPresent(programs::add);
    }
    Set<Uid> needed = new LinkedHashSet<>();
    want.cwd().ifPresent(cwd -> needed.add(Uid.path(cwd)));
    for (String program : programs) {
      if (program.startsWith("/") && !program.contains("\0")) {
        needed.add(Uid.path(Path.of(program)));
      }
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
    return ExecOutputs.ALL;
  }

  /** An undo runs {@code undocmd}, with the environment of the other commands. */
  @Override
  public Optional<String> standInForUndo(ExecSpec want, String field) {
    boolean unused =
        switch (field) {
          case "cmd", "ifcmd", "unless", "watchcmd", "guards", "creates" -> true;
          case "env" -> want.undocmd().isEmpty();
          default -> false;
        };
    return unused ? Optional.of("/secret") : Optional.empty();
  }
}
