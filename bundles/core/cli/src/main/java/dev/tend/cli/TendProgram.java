package dev.tend.cli;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.cli.show.Console;
import dev.tend.cli.show.Json;
import dev.tend.engine.Engine;
import dev.tend.host.Deployer;
import dev.tend.launcher.spi.Program;
import dev.tend.launcher.spi.StopSignals;
import java.io.IOException;
import java.util.List;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Reads the command line, runs the command, and turns what goes wrong into a message. */
@Component
public final class TendProgram implements Program {
  private static final int INTERRUPTED = 130;

  private final Engine engine;
  private final Deployer deployer;

  @Activate
  public TendProgram(@Reference Engine engine, @Reference Deployer deployer) {
    this.engine = engine;
    this.deployer = deployer;
  }

  @Override
  public int run(List<String> words, StopSignals signals) {
    Console console = Console.ofThisProcess();
    int status = run(words, signals, console);
    if (console.lostResults()) {
      console.error("tend: standard output could not be written");
      return status == 0 ? 1 : status;
    }
    return status;
  }

  private int run(List<String> words, StopSignals signals, Console console) {
    List<Problem> problems;
    Arguments arguments = null;
    try {
      arguments = Syntax.parse(words, console).orElse(null);
      return arguments == null
          ? 0
          : arguments.command().run(new Invocation(engine, deployer, arguments, console, signals));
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
      case VALIDATE -> Json.ofValidation(problems);
      case null, default -> Json.ofProblems(problems);
    };
  }
}
