package dev.tend.cli;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.cli.arguments.Command;
import dev.tend.cli.arguments.CommandLineParser;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.control.output.Console;
import dev.tend.control.view.JsonViews;
import java.io.IOException;
import java.util.List;

/** Reads the command line, has the command run, and turns what goes wrong into a message. */
final class CommandDispatcher {
  private static final int INTERRUPTED = 130;

  /** Runs a command, and returns its exit status. */
  interface CommandRunner {
    int run(ParsedArguments arguments, Console console)
        throws IOException, InvalidGraphException, InterruptedException;
  }

  private CommandDispatcher() {}

  static int run(List<String> words, CommandRunner runner) {
    Console console = Console.ofThisProcess();
    int status = run(words, runner, console);
    console.flush();
    if (console.lostResults()) {
      console.error("tend: standard output could not be written");
      console.flush();
      return status == 0 ? 1 : status;
    }
    return status;
  }

  static int run(List<String> words, CommandRunner runner, Console console) {
    List<Problem> problems;
    ParsedArguments arguments = null;
    try {
      arguments = CommandLineParser.parse(words, console).orElse(null);
      if (arguments == null) {
        return 0;
      }
      if (arguments.choice(Flag.LOG_FORMAT, List.of("text", "json")).equals("json")) {
        console.logAsJson();
      }
      return runner.run(arguments, console);
    } catch (InvalidGraphException e) {
      problems = e.problems();
    } catch (IOException e) {
      String message = e instanceof Failure failure ? failure.message() : e.toString();
      problems = List.of(new Problem(Place.NOWHERE, message));
    } catch (InterruptedException e) {
      return INTERRUPTED;
    }
    console.problems(problems);
    // Words that could not be parsed may still ask for JSON.
    if (arguments == null ? words.contains(Flag.JSON.longName()) : arguments.asksForJson()) {
      boolean noop =
          arguments == null ? words.contains(Flag.NOOP.longName()) : arguments.has(Flag.NOOP);
      console.result(refusal(words.getFirst(), problems, noop));
    }
    return 1;
  }

  private static String refusal(String word, List<Problem> problems, boolean noop) {
    return switch (Command.named(word).orElse(null)) {
      case RUN, APPLY -> JsonViews.ofRefusedRun(problems, noop);
      case PLAN -> JsonViews.ofRefusedRun(problems, true);
      case VALIDATE -> JsonViews.ofValidation(problems);
      case STATUS, WAIT -> JsonViews.ofNoStatus(problems);
      case null, default -> JsonViews.ofProblems(problems);
    };
  }
}
