package dev.tend.gapi.yaml;

import dev.tend.gapi.yaml.AnsibleTemplateComparisonTest.Comparison;
import dev.tend.gapi.yaml.TemplateCase.Kind;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A way in which Tend's text may differ from Ansible's, with the words of the manual that say so.
 */
record ListedDifference(String page, String words, Predicate<Comparison> explains) {
  static final List<ListedDifference> ALL =
      List.of(
          new ListedDifference(
              "templates.md",
              "`super()` or `self.NAME()` of a block that prints a number, list or map",
              ansibleFails("expected str instance").and(uses("super\\(\\)|self\\."))),
          new ListedDifference(
              "templates.md",
              "An `include` that is `without context` prints in its place",
              uses("(?s)(macro|call|filter|set [xy]( \\| upper| -?%)|recursive).*without context")),
          new ListedDifference(
              "templates.md",
              "After `extends`, a `call`, a `filter` or a loop's `block` prints nothing",
              uses("(?s)extends((?! block ).)* (call|filter)\\b")),
          new ListedDifference(
              "templates.md",
              "sees it even if a later `set` has the same name, where Jinja finds it undefined",
              uses("(?s)(include|extends).* set [xy]").and(ListedDifference::ansibleMissesMore)),
          new ListedDifference(
              "templates.md",
              "a tuple in a variable's value becomes a list",
              is(Kind.IN_VARIABLE)
                  .and(it -> asLists(it.ansible().text()).equals(asLists(it.tend().text())))),
          new ListedDifference(
              "templates.md",
              "A variable's output such as `[1], [2]` stays text, where Ansible makes a tuple",
              is(Kind.IN_VARIABLE)
                  .and(it -> it.ansible().text().matches(">\\[\\([\\[{].*"))
                  .and(uses("join"))),
          new ListedDifference(
              "templates.md",
              "Anything undefined in the expression before `default` or `is defined`",
              is(Kind.ANY_OPERAND)
                  .and(it -> it.tend().text().equals(">∅"))
                  .and(uses("\\| \\w+ \\| d\\("))),
          new ListedDifference(
              "templates.md",
              "A filter takes an `a if b` whose `b` is false for empty",
              is(Kind.ANY_OPERAND).and(uses("\\('a' if \\w+\\) \\|")).and(ansibleFails(""))),
          new ListedDifference(
              "templates.md",
              "Sorting numbers or flags together with text, and adding a tuple to a list",
              ansibleFails("'<' not supported|'>' not supported")
                  .and(uses("sort|min|max"))
                  .or(ansibleFails("can only concatenate (tuple|list) \\(not .*(list|tuple)"))),
          new ListedDifference(
              "templates.md",
              "An argument or subject of another type that can only mean one thing",
              is(Kind.ANY_OPERAND)
                  .and(
                      ansibleFails(
                              "argument \\d must be|unsupported format string|Unknown format code|an integer is required|expected str instance|must be real number|not all arguments converted")
                          .or(
                              ansibleFails("")
                                  .and(
                                      uses(
                                          "is (odd|even|divisibleby|\\w*set)|\\| (union|intersect|\\w*difference|subelements)"))))),
          new ListedDifference(
              "filters.md",
              "`to_yaml` writes a repeated list or map out again, where Ansible uses an anchor",
              it -> it.ansible().text().contains("&id0")),
          new ListedDifference(
              "filters.md",
              "Filters give lists, where Ansible has generators, ranges and sets",
              uses("union|intersect|difference")
                  .and(it -> it.ansible().text().matches("(?s)>(\\{|set\\().*"))),
          new ListedDifference(
              "templates.md",
              "`x is in (1, 2)`",
              ansibleFails("test_in\\(\\) takes|missing 1 required").and(uses("is in \\("))),
          new ListedDifference(
              "filters.md",
              "Gives `0.0`, not `-0.0`",
              is(Kind.GRAPH_RULES)
                  .and(uses("round"))
                  .and(it -> it.ansible().text().contains("-0.0"))),
          new ListedDifference(
              "filters.md",
              "`combine` of two equal maps keeps the first one's order of keys",
              uses("combine")
                  .and(it -> sorted(it.ansible().text()).equals(sorted(it.tend().text())))));

  private static Predicate<Comparison> is(Kind kind) {
    return it -> it.template().kind() == kind;
  }

  private static List<Integer> sorted(String text) {
    return text.chars().sorted().boxed().toList();
  }

  private static String asLists(String text) {
    return text.replace(",)", ")").replace('(', '[').replace(')', ']');
  }

  private static Predicate<Comparison> uses(String pattern) {
    Predicate<String> finds = Pattern.compile(pattern).asPredicate();
    return it -> finds.test(it.template().allText());
  }

  private static Predicate<Comparison> ansibleFails(String pattern) {
    Predicate<String> finds = Pattern.compile(pattern).asPredicate();
    return it -> !it.ansible().isText() && finds.test(it.ansible().text());
  }

  /** The grammar prints ∅ for a name that is undefined. */
  private static boolean ansibleMissesMore(Comparison it) {
    return it.ansible().text().split("∅", -1).length > it.tend().text().split("∅", -1).length;
  }
}
