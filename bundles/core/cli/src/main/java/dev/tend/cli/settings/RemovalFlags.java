package dev.tend.cli.settings;

import dev.tend.api.Failure;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.control.output.Console;
import dev.tend.engine.Removals;
import dev.tend.engine.Status;

/** The flags that say what may be undone. */
public final class RemovalFlags {
  private RemovalFlags() {}

  static Removals of(ParsedArguments arguments) throws Failure {
    // Either would override the limit that was typed.
    arguments.refuseTogether(Flag.MAX_REMOVALS, Flag.APPROVE_REMOVALS);
    arguments.refuseTogether(Flag.MAX_REMOVALS, Flag.DESTROY);
    return new Removals(
        arguments.number(Flag.MAX_REMOVALS, Removals.DEFAULT.most(), 0),
        arguments.has(Flag.APPROVE_REMOVALS),
        arguments.has(Flag.ADOPT),
        arguments.has(Flag.DESTROY));
  }

  public static void explainIdleDestroy(ParsedArguments arguments, Status status, Console console) {
    if (arguments.has(Flag.DESTROY) && status.succeeded() && status.resources().isEmpty()) {
      console.warn(
          "nothing to undo: --destroy undoes only what this graph changed, with this prefix,"
              + " under on_remove: undo; see tend ledger list");
    }
  }
}
