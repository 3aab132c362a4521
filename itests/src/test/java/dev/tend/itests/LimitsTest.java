package dev.tend.itests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A graph past a limit is refused in a heap that is far too small to hold it written out. */
class LimitsTest {
  private static final String THOUSAND = "[" + "x, ".repeat(1000) + "]";

  @AutoClose private final TestSite site = new TestSite();

  static List<Arguments> excesses() {
    return List.of(
        arguments("2 MiB", vars("  a: " + "x".repeat(3 << 20))),
        arguments("100 deep", vars("  a: " + "[".repeat(100_000))),
        arguments(
            "10,000,000 values",
            vars("  v0: &v0 x\n" + lines(30, "  v%2$d: &v%2$d [*v%1$d, *v%1$d, *v%1$d]"))),
        arguments(
            "10,000,000 values",
            using("!var v20")
                + "  v0: x\n"
                + lines(20, "  v%2$d: [!var v%1$d, !var v%1$d, !var v%1$d]")),
        arguments("30 ", using("!var v1000") + "  v0: x\n" + lines(1000, "  v%2$d: !var v%1$d")),
        arguments(
            "1,000,000 resources",
            "vars: {all: "
                + THOUSAND
                + "}\nresources:\n  noop:\n"
                + lines(2000, "  - {name: !text '%d {{ item }}', each: !var all}")),
        arguments(
            "64 MiB of text",
            using("!text '{% for i in range(99999) %}" + "x".repeat(9999) + "{% endfor %}'")),
        arguments(
            "64 MiB of text",
            using("!text '{% set a = \"x\" %}" + "{% set a = a ~ a %}".repeat(40) + "'")),
        arguments("1,000,000 items", using("!text '{{ range(999999999) }}'")),
        arguments("100 deep", using("!text '{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}'")),
        arguments("1 MiB", using("!secret {cmd: [head, -c, 99M, /dev/zero]}")),
        arguments(
            "1 MiB", "resources: {file: [{name: '@@/a', content: " + "x".repeat(3 << 19) + "}]}"));
  }

  private static String vars(String entries) {
    return "vars:\n" + entries;
  }

  private static String using(String value) {
    return "resources:\n  msg:\n  - name: a\n    body: " + value + "\n" + vars("");
  }

  /** The format is given each number, and the next. */
  private static String lines(int count, String format) {
    return IntStream.range(0, count)
        .mapToObj(i -> format.formatted(i, i + 1) + "\n")
        .collect(joining());
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("excesses")
  void graphPastALimit(String limit, String graph) throws IOException {
    site.write(TestSite.GRAPH, "graph: g\n" + graph);
    assertRefusalNames(limit);
  }

  @Test
  void hugeFile() throws IOException {
    site.shell("truncate -s 5G " + TestSite.GRAPH);
    assertRefusalNames("64 MiB");
  }

  @Test
  void graphWithinTheLimitsButNotTheHeap() throws IOException {
    site.write(
        "graph.json", "{\"graph\": \"g\", \"vars\": {\"a\": [" + "[],".repeat(5_000_000) + "[]]}}");
    assertThat(refusal("graph.json", "32m")).contains("does not fit", "-Xmx");
  }

  @ParameterizedTest
  @CsvSource({
    "TEND_JAVA_OPTS, -Xmx24m",
    "JAVA_TOOL_OPTIONS, -XX:+UseG1GC -Xmx64m",
    "_JAVA_OPTIONS, -XX:MaxHeapSize=64m",
    "JDK_JAVA_OPTIONS, @options"
  })
  void theUserMayChooseTheHeapAndTheCollector(String variable, String options) throws IOException {
    site.resources("noop: [{name: a}]");
    site.write("options", "-Xmx64m -XX:+UseParallelGC");
    assertThat(
            site.tend("validate", TestSite.GRAPH).env(variable, options).finish().succeeded().all())
        .contains("valid: graph");
  }

  private void assertRefusalNames(String limit) throws IOException {
    assertThat(refusal(TestSite.GRAPH, "256m")).contains(limit).doesNotContain("-Xmx");
  }

  private String refusal(String graph, String heap) throws IOException {
    String said =
        site.tend("validate", graph).env("TEND_JAVA_OPTS", "-Xmx" + heap).finish().failed().all();
    assertThat(said).hasSizeLessThan(1000).doesNotContain("Exception", "\tat ");
    return said;
  }
}
