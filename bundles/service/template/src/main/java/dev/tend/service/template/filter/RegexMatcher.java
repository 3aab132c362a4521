package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.TemplateException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Searches the subject of a filter or test for a Python pattern, in a limited time. */
abstract sealed class RegexMatcher permits LinearMatcher, BacktrackingMatcher {
  private final String pattern;
  private @Nullable List<String> groupNames;

  RegexMatcher(String pattern) {
    this.pattern = pattern;
  }

  /** RE2 runs all that it can, since it never backtracks. */
  static RegexMatcher of(Invocation call, String pattern, boolean ignoreCase, boolean multiline) {
    String text = call.printed();
    call.state().countSteps(1L + pattern.length() / 10 + text.length() / 1000);
    RegexMatcher linear = LinearMatcher.ifAble(call.state(), pattern, text, ignoreCase, multiline);
    return linear != null
        ? linear
        : new BacktrackingMatcher(call.state(), pattern, text, ignoreCase, multiline);
  }

  /** Moves to the next match. */
  abstract boolean find();

  abstract boolean matchesStart();

  abstract boolean matchesAll();

  abstract int start();

  abstract int end();

  abstract int groupCount();

  /** Null if the group took no part in the match. */
  abstract @Nullable String group(int number);

  final @Nullable String group(String nameOrNumber) {
    int number =
        nameOrNumber.matches("[0-9]{1,9}")
            ? Integer.parseInt(nameOrNumber)
            : groupNames().indexOf(nameOrNumber);
    if (number < 0 || number > groupCount()) {
      throw new TemplateException("the pattern has no group of that name or number");
    }
    return group(number);
  }

  private List<String> groupNames() {
    if (groupNames == null) {
      groupNames = PatternTranslator.groupNames(pattern);
    }
    return groupNames;
  }

  final String groupOrEmpty(int number) {
    return Objects.requireNonNullElse(group(number), "");
  }
}
