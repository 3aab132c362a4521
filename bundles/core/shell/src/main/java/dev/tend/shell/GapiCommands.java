package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.control.output.PlainText;
import dev.tend.control.view.OutcomeCounts;
import dev.tend.engine.Input;
import dev.tend.engine.internal.InternalControl;
import dev.tend.engine.internal.InternalEngine;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.annotations.GogoCommand;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The commands that show and switch the GAPI. */
@Component(service = GapiCommands.class)
@GogoCommand(
    scope = "gapi",
    function = {"list", "current", "switch"})
public final class GapiCommands {
  private static final String VAR_FLAG = "--var";

  private final InternalEngine engine;
  private final InternalControl control;

  @Activate
  public GapiCommands(@Reference InternalEngine engine, @Reference InternalControl control) {
    this.engine = engine;
    this.control = control;
  }

  public void list(String[] typed) throws Failure {
    new CommandArguments(CommandUsage.GAPI_LIST, typed).requireEnd();
    engine.gapis().forEach(name -> System.out.println(PlainText.escape(name)));
  }

  /** The values of variables are left out, since the graph may take them for secrets. */
  public void current(String[] typed) throws Failure {
    new CommandArguments(CommandUsage.GAPI_CURRENT, typed).requireEnd();
    Input input = control.input();
    List<String> words = new ArrayList<>(List.of(input.gapi().orElse("none")));
    for (String word : input.arguments()) {
      boolean setting = words.getLast().equals(VAR_FLAG);
      words.add(
          ShellLineParser.quote(setting ? word.substring(0, word.indexOf('=') + 1) + "..." : word));
    }
    System.out.println(PlainText.escape(String.join(" ", words)));
  }

  /** Gogo puts an underscore before a command that is named like a Java keyword. */
  public void _switch(CommandSession session, String[] typed)
      throws Failure, InvalidGraphException, InterruptedException {
    List<String> words = CommandArguments.withFlagsSplit(typed);
    if (words.isEmpty() || words.getFirst().startsWith("-")) {
      throw CommandUsage.GAPI_SWITCH.usageError("name a GAPI");
    }
    List<String> arguments = new ArrayList<>();
    for (int i = 1; i < words.size(); i++) {
      String word = words.get(i);
      boolean text = word.isEmpty() || word.startsWith("-") || words.get(i - 1).equals(VAR_FLAG);
      arguments.add(text ? word : resolveForClient(session.currentDir(), word));
    }
    control.switchTo(new Input(Optional.of(words.getFirst()), arguments, Optional.empty()));
    System.out.println("switched to " + PlainText.escape(OutcomeCounts.describe(control.graph())));
  }

  /**
   * Only a GAPI knows which of its arguments are paths. A word counts as a path if it names a file
   * in the client's working folder or in Tend's. Either way it is resolved against the client's.
   */
  private static String resolveForClient(Path folder, String word) {
    try {
      Path path = folder.resolve(word);
      if (Files.exists(path) || Files.exists(Path.of(word))) {
        return word.startsWith("/") ? word : path.toString();
      }
    } catch (InvalidPathException _) {
      // Then it is no path.
    }
    return word;
  }
}
