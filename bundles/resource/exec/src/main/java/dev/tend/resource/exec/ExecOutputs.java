package dev.tend.resource.exec;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Output;
import dev.tend.api.kind.Output.Storage;
import dev.tend.api.machine.Exit;
import java.util.List;

/** The outputs of an exec, which other resources can refer to. */
final class ExecOutputs {
  private static final Output STDOUT = kept("stdout", "standard output");
  private static final Output STDERR = kept("stderr", "standard error");
  private static final Output OUTPUT = kept("output", "both streams");
  static final List<Output> ALL = List.of(STDOUT, STDERR, OUTPUT);

  private ExecOutputs() {}

  static void publish(Exit exit, Context context) {
    publish(STDOUT, exit.stdout(), exit, context);
    publish(STDERR, exit.stderr(), exit, context);
    publish(OUTPUT, exit.output(), exit, context);
  }

  /**
   * Only the end of a truncated stream is left. A reader would take that for the whole, and perhaps
   * write it to a file.
   */
  private static void publish(Output output, Bytes stream, Exit exit, Context context) {
    if (exit.truncated() && stream.size() >= Exit.outputLimit()) {
      context.log().debug(output.name() + " is not published: it passed the limit of 1 MiB");
    } else {
      context.publish(output.name(), stream);
    }
  }

  private static Output kept(String name, String stream) {
    return new Output(
        name,
        "What cmd wrote to " + stream + " when it last succeeded, unless over 1 MiB.",
        Storage.KEPT);
  }
}
