package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.api.graph.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.command.annotations.GogoCommand;
import org.osgi.service.component.annotations.Component;

/** Shows how Tend's commands are typed. Other commands are passed to Felix's help. */
@Component(service = HelpCommand.class)
@GogoCommand(scope = "tend", function = "help")
public final class HelpCommand {
  public void help(CommandSession session, String[] typed) throws Exception {
    InstalledCommands installed = InstalledCommands.of(session);
    Optional<String> word = new CommandArguments(CommandUsage.TEND_HELP, typed).optionalWord();
    if (word.isEmpty()) {
      listAll(installed.commands());
      return;
    }
    String command = installed.resolve(word.get()).orElse(null);
    if (command == null) {
      String hint = Spelling.hint(word.get(), installed.names());
      throw new Failure("there is no command \"" + word.get() + "\"" + hint);
    }
    Optional<CommandUsage> usage = CommandUsage.of(command);
    if (usage.isPresent()) {
      System.out.println(usage.get().line());
    } else if (session.get("felix:help") instanceof Function help) {
      System.out.println(help.execute(session, new ArrayList<>(List.of(command))));
    }
  }

  private static void listAll(Set<String> commands) {
    List<String> others = new ArrayList<>(commands);
    for (CommandUsage usage : CommandUsage.values()) {
      System.out.println(usage.line());
      others.remove(usage.command());
    }
    Map<String, String> byScope = new TreeMap<>();
    for (String name : others) {
      byScope.merge(name.substring(0, name.indexOf(':')), name, (some, one) -> some + " " + one);
    }
    System.out.println("\nhelp COMMAND describes these too:");
    byScope.values().forEach(System.out::println);
  }
}
