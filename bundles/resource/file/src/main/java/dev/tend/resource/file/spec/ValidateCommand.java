package dev.tend.resource.file.spec;

import dev.tend.api.Failure;
import dev.tend.api.kind.TextOrList;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Processes;
import java.util.ArrayList;
import java.util.List;

/**
 * The {@code validate} command, which must accept new content. In it, {@code %} is the file and
 * {@code %%} a percent sign.
 */
public record ValidateCommand(TextOrList command) {

  boolean hasFilePlaceholder() {
    String text =
        command instanceof TextOrList.Text script
            ? script.text()
            : String.join(" ", ((TextOrList.Items) command).items());
    return text.replace("%%", "").contains("%");
  }

  public void requireAcceptance(String path, Processes processes)
      throws Failure, InterruptedException {
    Exit exit;
    try {
      exit = processes.run(Command.of(arguments(path)));
    } catch (Failure cannotStart) {
      throw new Failure("validate: " + cannotStart.message(), cannotStart.detail()).untouched();
    }
    if (!exit.succeeded()) {
      throw new Failure(
              "validate refused the new content with status %s, so the file was left as it was; mend the content"
                  .formatted(exit.status()),
              exit.tail())
          .untouched();
    }
  }

  private List<String> arguments(String path) {
    if (command instanceof TextOrList.Text script) {
      return List.of("/bin/sh", "-c", withParameter(script.text()), "sh", path);
    }
    List<String> arguments = new ArrayList<>();
    for (String item : ((TextOrList.Items) command).items()) {
      List<String> parts = new ArrayList<>();
      for (String part : item.split("%%", -1)) {
        parts.add(part.replace("%", path));
      }
      arguments.add(String.join("%", parts));
    }
    return arguments;
  }

  /** The path goes in as {@code $1}, so the shell never reads it as code, in or out of quotes. */
  private static String withParameter(String script) {
    StringBuilder result = new StringBuilder();
    char quote = 0;
    for (int at = 0; at < script.length(); at++) {
      char c = script.charAt(at);
      if (script.startsWith("%%", at)) {
        result.append(script.charAt(++at));
      } else if (c == '%') {
        result.append(quote == '"' ? "${1}" : quote == '\'' ? "'\"$1\"'" : "\"$1\"");
      } else if (c == '\\' && quote != '\'' && at + 1 < script.length()) {
        result.append(c).append(script.charAt(++at));
      } else {
        if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
          quote = quote == 0 ? c : 0;
        }
        result.append(c);
      }
    }
    return result.toString();
  }
}
