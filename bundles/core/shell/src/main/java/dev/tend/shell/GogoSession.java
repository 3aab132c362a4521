package dev.tend.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Spelling;
import dev.tend.control.output.PlainText;
import dev.tend.control.spi.ShellInterpreter;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.felix.gogo.runtime.Closure;
import org.apache.felix.gogo.runtime.CommandNotFoundException;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.command.Job;
import org.apache.felix.service.command.Result;

/** One client's Gogo session: runs its lines, and prints their results and errors. */
final class GogoSession implements ShellInterpreter.Session {
  /** The start of Gogo's message when no method takes the arguments. Java's types follow it. */
  private static final String NO_MATCHING_METHOD = "Cannot coerce ";

  private final CommandSession session;
  private final ShellCompletion completion;
  private final PrintStream out;
  private final PrintStream err;
  private volatile boolean succeeded;

  GogoSession(
      CommandSession session, ShellCompletion completion, OutputStream out, OutputStream err) {
    this.session = session;
    this.completion = completion;
    this.out = new PrintStream(out, true, UTF_8);
    this.err = new PrintStream(err, true, UTF_8);
    session.put("SCOPE", String.join(":", InstalledCommands.FIRST_SCOPES) + ":*");
    session.put(CommandSession.OPTION_NO_GLOB, true);
    session.setJobListener((job, _, now) -> recordResult(job, now));
  }

  /** A command such as {@code grep} fails without throwing, so its job's result must be read. */
  private void recordResult(Job job, Job.Status now) {
    if (now == Job.Status.Done && job.parent() == null) {
      Result result = job.result();
      succeeded = result == null || result.isSuccess();
    }
  }

  @Override
  public int run(String line) throws InterruptedException {
    InstalledCommands installed = InstalledCommands.of(session);
    try {
      for (ShellLineParser.Statement statement : ShellLineParser.parse(line, installed)) {
        if (statement.text().equals("exit") || statement.text().equals("quit")) {
          break;
        }
        if (!run(statement)) {
          return 1;
        }
      }
      return 0;
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception | StackOverflowError fault) {
      err.println(describe(fault, installed));
      return 1;
    }
  }

  private boolean run(ShellLineParser.Statement statement) throws Exception {
    for (String word : statement.unknownCommands()) {
      if (!(session.get(word) instanceof Function)) {
        throw new CommandNotFoundException(word);
      }
    }
    statement.calls().forEach((key, call) -> session.put(key, functionFor(call)));
    try {
      succeeded = true;
      Object result = session.execute(statement.text());
      String text = result == null ? "" : session.format(result, Converter.INSPECT).toString();
      if (!text.isBlank()) {
        out.println(text.stripTrailing());
      }
      // Gogo has printed what went wrong before the end of a pipe.
      return succeeded && session.put(Closure.PIPE_EXCEPTION, null) == null;
    } finally {
      statement.calls().keySet().forEach(key -> session.put(key, null));
    }
  }

  private static Function functionFor(ShellLineParser.Call call) {
    return (session, _) -> {
      if (session.get(call.command()) instanceof Function command) {
        Object result = command.execute(session, new ArrayList<>(call.words()));
        // Gogo makes this the stream of a redirection, and a PrintStream hides its errors.
        if (System.out.checkError()) {
          throw new Failure(
              "the output of " + call.command() + " could not be written; is the disk full?");
        }
        return result;
      }
      throw new CommandNotFoundException(call.command());
    };
  }

  private static String describe(Throwable fault, InstalledCommands installed) {
    Throwable cause = fault.getCause();
    if (cause != null
        && (fault instanceof ExecutionException || fault instanceof InvocationTargetException)) {
      return describe(cause, installed);
    }
    if (fault instanceof InvalidGraphException invalid) {
      return PlainText.join(invalid.problems().stream().map(Object::toString).toList());
    }
    String message = fault.getMessage();
    if (fault instanceof CommandNotFoundException missing) {
      String hint =
          Spelling.nearest(missing.getCommand(), installed.names())
              .map(near -> "did you mean " + near + "?")
              .orElse("help lists them");
      message = "there is no command \"" + missing.getCommand() + "\"; " + hint;
    } else if (message != null && message.startsWith(NO_MATCHING_METHOD) && message.contains("(")) {
      String command = message.substring(NO_MATCHING_METHOD.length(), message.indexOf('('));
      message = command + " cannot use these arguments; see help " + command;
    } else if (fault instanceof NoSuchFileException missing) {
      message += ": " + Failure.reasonOf(missing);
    }
    return PlainText.escape(message == null ? fault.toString() : message);
  }

  @Override
  public List<String> completions(String start) throws Failure, InterruptedException {
    return completion.completions(start, InstalledCommands.of(session));
  }

  @Override
  public void close() {
    session.close();
  }
}
