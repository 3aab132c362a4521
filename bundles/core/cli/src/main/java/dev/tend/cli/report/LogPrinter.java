package dev.tend.cli.report;

import dev.tend.control.output.Console;
import dev.tend.control.output.Console.Severity;
import dev.tend.control.output.OutputLine;
import dev.tend.engine.Observer;
import java.util.List;

/** Prints the log lines of kinds, GAPIs and the engine. */
public record LogPrinter(Console console, boolean verbose) implements Observer {
  @Override
  public void log(Level level, String origin, String message) {
    if (level == Level.DEBUG && !verbose) {
      return;
    }
    boolean warns = level == Level.WARN;
    Severity severity =
        warns ? Severity.WARNING : level == Level.DEBUG ? Severity.DEBUG : Severity.PLAIN;
    String head = (warns ? "warning: " : "") + (origin.isEmpty() ? "" : origin + ": ");
    for (String line : message.isEmpty() ? List.of("") : message.lines().toList()) {
      console.print(new OutputLine(OutputLine.Channel.LOG, severity, "", origin, head + line));
      head = "  | ";
    }
  }
}
