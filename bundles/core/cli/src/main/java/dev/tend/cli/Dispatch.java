package dev.tend.cli;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.cli.show.Console;
import dev.tend.cli.show.Json;
import java.io.IOException;
import java.util.List;

/** Reads the command line, has the command run, and turns what goes wrong into a message. */
final class Dispatch {
  private static final int INTERRUPTED = 130;

  /** Runs a command, and returns its exit status. */
  interface Performer {
    int run(Arguments arguments, Console console)
        throws IOException, InvalidGraphException, InterruptedException;
  }

  private Dispatch() {}

  static int run(List<String> words, Performer performer) {
    Console console = Console.ofThisProcess();
    int status = run(words, performer, console);
    console.flush();
    if (console.lostResults()) {
      console.error("tend: standard output could not be written");
      console.flush();
      return status == 0 ? 1 : status;
    }
    return status;
  }

  static int run(List<String> words, Performer performer, Console console) {
    List<Problem> problems;
    Arguments arguments = null;
    try {
      arguments = Syntax.parse(words, console).orElse(null);
      if (arguments == null) {
        return 0;
      }
      if (arguments.choice(Flag.LOG_FORMAT, List.of("text", "json")).equals("json")) {
        console.logAsJson();
      }
      return performer.run(arguments, console);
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
      case RUN, APPLY -> Json.ofRefusedRun(problems, noop);
      case PLAN -> Json.ofRefusedRun(problems, true);
      case VALIDATE -> Json.ofValidation(problems);
      case STATUS, WAIT -> Json.ofNoStatus(problems);
      case null, default -> Json.ofProblems(problems);
    };
  }
}
