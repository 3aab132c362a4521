package dev.tend.resource.exec;

import dev.tend.api.kind.Objections;
import dev.tend.api.kind.TextOrList;
import dev.tend.resource.exec.ExecSpec.GuardSpec;
import java.util.List;

/** Rejects fields of an exec that make no sense. */
final class ExecSpecRules {
  private static final String NUL = " holds a NUL character, which no program can be given";

  private ExecSpecRules() {}

  static void validate(ExecSpec spec, Objections objections) {
    for (CommandField field : CommandField.all(spec)) {
      List<String> words = field.words();
      if (words.isEmpty() || words.getFirst().isBlank()) {
        objections.reject(field.name(), field.name() + " names no program; give a command to run");
      } else if (field.arguments().stream().anyMatch(word -> word.contains("\0"))) {
        objections.reject(field.name(), field.name() + NUL);
      }
    }
    if (spec.cmd() instanceof TextOrList.Items && spec.shell().isPresent() && !sharesShell(spec)) {
      objections.reject(
          "shell", "a cmd that is a list runs without a shell; write cmd as text, or remove shell");
    }
    spec.env().forEach((name, value) -> validateVariable(name, value, objections));
    if (!spec.guards().stream().allMatch(GuardSpec::hasExactlyOneField)) {
      objections.reject(
          "guards", "each of guards needs exactly one of if, unless and unless_exists");
    }
    if (spec.umask().isPresent() && !spec.umask().get().matches("0{0,2}[0-7]{1,3}")) {
      objections.reject("umask", "umask needs up to three octal digits, as in 027");
    }
    if (!(spec.trySleep() >= 0)) {
      objections.reject("try_sleep", "try_sleep needs a number of seconds, 0 or more");
    }
    for (int status : spec.returns()) {
      if (status < 0 || status > 255) {
        objections.reject("returns", "returns has " + status + "; an exit status is 0 to 255");
      }
    }
  }

  private static boolean sharesShell(ExecSpec spec) {
    return spec.undocmd().orElse(null) instanceof TextOrList.Text
        || (spec.ifshell().isEmpty() && !spec.guards().isEmpty())
        || (spec.ifshell().isEmpty() && spec.unless().orElse(null) instanceof TextOrList.Text);
  }

  private static void validateVariable(String name, String value, Objections objections) {
    if (name.isEmpty() || name.contains("=") || name.contains("\0")) {
      objections.reject(
          "env", "env has a name that is empty or holds \"=\" or NUL; write it as NAME: value");
    } else if (value.contains("\0")) {
      objections.reject("env", "env." + name + NUL);
    }
  }
}
