package dev.tend.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Spelling;
import dev.tend.cli.shell.Interpreter;
import dev.tend.cli.show.Console;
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

/** One client's Gogo session: runs its lines, prints their results, and words their failures. */
final class Conversation implements Interpreter.Session {
  /** How Gogo begins to say that no method takes the arguments. It goes on with Java's types. */
  private static final String MISFIT = "Cannot coerce ";

  private final CommandSession session;
  private final Completion completion;
  private final PrintStream out;
  private final PrintStream err;
  private volatile boolean succeeded;

  Conversation(CommandSession session, Completion completion, OutputStream out, OutputStream err) {
    this.session = session;
    this.completion = completion;
    this.out = new PrintStream(out, true, UTF_8);
    this.err = new PrintStream(err, true, UTF_8);
    session.put("SCOPE", String.join(":", Vocabulary.FIRST_SCOPES) + ":*");
    session.put(CommandSession.OPTION_NO_GLOB, true);
    session.setJobListener((job, _, now) -> note(job, now));
  }

  /** A command such as {@code grep} fails without throwing, and only its job tells. */
  private void note(Job job, Job.Status now) {
    if (now == Job.Status.Done && job.parent() == null) {
      Result result = job.result();
      succeeded = result == null || result.isSuccess();
    }
  }

  @Override
  public int run(String line) throws InterruptedException {
    Vocabulary vocabulary = Vocabulary.of(session);
    try {
      for (Line.Statement statement : Line.read(line, vocabulary)) {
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
      err.println(describe(fault, vocabulary));
      return 1;
    }
  }

  private boolean run(Line.Statement statement) throws Exception {
    for (String word : statement.strangers()) {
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

  private static Function functionFor(Line.Call call) {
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

  private static String describe(Throwable fault, Vocabulary vocabulary) {
    Throwable cause = fault.getCause();
    if (cause != null
        && (fault instanceof ExecutionException || fault instanceof InvocationTargetException)) {
      return describe(cause, vocabulary);
    }
    if (fault instanceof InvalidGraphException invalid) {
      return String.join(
          "\n", invalid.problems().stream().map(it -> Console.plain(it.toString())).toList());
    }
    String message = fault.getMessage();
    if (fault instanceof CommandNotFoundException missing) {
      String hint =
          Spelling.nearest(missing.getCommand(), vocabulary.spellings())
              .map(near -> "did you mean " + near + "?")
              .orElse("help lists them");
      message = "there is no command \"" + missing.getCommand() + "\"; " + hint;
    } else if (message != null && message.startsWith(MISFIT) && message.contains("(")) {
      String command = message.substring(MISFIT.length(), message.indexOf('('));
      message = command + " cannot use these arguments; see help " + command;
    } else if (fault instanceof NoSuchFileException) {
      message += ": no such file or folder";
    }
    return Console.plain(message == null ? fault.toString() : message);
  }

  @Override
  public List<String> wordsAfter(String start) throws Failure, InterruptedException {
    return completion.wordsAfter(start, Vocabulary.of(session));
  }

  @Override
  public void close() {
    session.close();
  }
}
