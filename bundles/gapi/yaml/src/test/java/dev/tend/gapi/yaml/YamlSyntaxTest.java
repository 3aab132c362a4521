package dev.tend.gapi.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Value;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlSyntaxTest extends GraphFolderFixture {
  @ParameterizedTest
  @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true"})
  void readsUtf8AndMarkedUtf16WithAnyLineEnding(String encoding, boolean marked) throws Exception {
    String plain = (marked ? "\uFEFF" : "") + withValue("", "|\n      é😀\n      b");
    for (String text : new String[] {plain, plain.replace("\n", "\r\n")}) {
      Files.writeString(folder.resolve(graphFile), text, Charset.forName(encoding));
      assertThat(field(load(), 0, "value")).hasToString("é😀\nb\n");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UTF-16LE",
        "UTF-16BE",
        "UTF-32LE",
        "UTF-32BE",
        "X-UTF-32LE-BOM",
        "X-UTF-32BE-BOM"
      })
  void asksForUtf8InPlaceOfUtf32AndUnmarkedUtf16(String encoding) throws Exception {
    Files.writeString(folder.resolve("t.j2"), "port {{ 80 }}\n", Charset.forName(encoding));
    assertThat(problems(withValue("", "!template t.j2")))
        .startsWith("t.j2:1:")
        .endsWith("save the file as UTF-8");
  }

  @Test
  void pointsAtUtf16ThatIsCutInTheMiddleOfACharacter() throws Exception {
    byte[] whole = "\uFEFFgraph: g\ncomment: ab".getBytes(StandardCharsets.UTF_16LE);
    Files.write(folder.resolve(graphFile), Arrays.copyOf(whole, whole.length - 1));
    assertThat(problems()).startsWith("g.yaml:2:11: this is not valid UTF-16LE text");
  }

  @Test
  void readsWideCharactersAcrossTheParsersBuffer() throws Exception {
    String text = "😀".repeat(2000) + "x" + "😀".repeat(2000);
    assertThat(valueOf("", text)).hasToString(text);
  }

  @Test
  void pointsAtTextThatIsNotUnicode() throws Exception {
    Files.writeString(folder.resolve(graphFile), "graph: g\ncomment: é", ISO_8859_1);
    assertThat(problems()).startsWith("g.yaml:2:10: this is not valid UTF-8 text");
  }

  @ParameterizedTest
  @ValueSource(strings = {"g.json", "g.yaml"})
  void readsJson(String name) throws Exception {
    graphFile = name;
    Graph graph =
        load(
            """
            {
            \t"graph":\t"g",
            \t"resources": {"file": [{"name": "\\/\\ud83d\\ude00", "n": 1.10, "x": null}]}
            }\
            """);
    assertThat(ids(graph)).containsExactly("file[/😀]");
    assertThat(graph.resources().getFirst().fields()).isEqualTo(Value.of(Map.of("n", "1.10")));
  }

  @Test
  void explainsBrokenJson() throws Exception {
    graphFile = "g.json";
    assertThat(problems("{\"graph\": \"g\"\n \"a\": 1}")).contains("g.json:2:", "a comma");
    assertThat(problems("{\"graph\": \"g\", \"edges\": [")).contains("ends too early");
    assertThat(problems("{\"graph\": \"g\", \"graph\": \"h\"}")).contains("given twice");
    assertThat(problems(" ")).contains("the file is empty");
  }

  @Test
  void ownKeysBeatMergedOnesAndEarlierMapsBeatLater() throws Exception {
    assertThat(valueOf("", "{a: own, <<: [{a: 1, b: 1}, {b: 2, c: 2}]}"))
        .isEqualTo(Value.of(Map.of("a", "own", "b", "1", "c", "2")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          {notify: svc[x]} => text with brackets needs quotes
          [svc[x], svc[y]] => text with brackets needs quotes
          {{ port }} => write a template as !text
          !text {{ port }} => write a template as !text
          ! grep a b => YAML would drop this "!"
          a: b => quote text that holds ": "
          "open => this quote is never closed
          "C:\\qq" => double it
          @@a => put it in quotes
          *.conf => put it in quotes
          &a [*a] => inside its own anchor
          [a, ~] => needs a value
          !!binary '%' => takes Base64
          !ref exec[a] => kind[name].output
          """)
  void givesTheCureForCommonSlips(String value, String cure) throws Exception {
    assertThat(problems(withValue("", value)))
        .startsWith("g.yaml:5:")
        .contains(cure)
        .hasLineCount(1);
  }

  @Test
  void namesWhatPastingLeftInAGraph() throws Exception {
    assertThat(problems("```yaml\ngraph: g\n```\n")).contains("g.yaml:1:1: ", "Markdown");
    assertThat(problems("graph:\u00a0g\nresources:\n  noop: []\n"))
        .contains("line 1 has a no-break space");
  }

  @Test
  void pointsAtTabsAndControlCharacters() throws Exception {
    assertThat(problems("graph: g\nvars:\n\ta: 1"))
        .startsWith("g.yaml:3:1:")
        .contains("use spaces");
    assertThat(problems("graph: g\ncomment: a\007")).startsWith("g.yaml:2:11:").contains("U+0007");
  }

  @Test
  void loadsHundredThousandResourcesThatShareAnAnchor() throws Exception {
    StringBuilder text =
        new StringBuilder("graph: g\nvars: {d: &d {mode: 0640, meta: {retry: 1}}}\n");
    text.append("resources:\n  file:\n");
    for (int i = 0; i < 100_000; i++) {
      text.append("  - {<<: *d, name: f").append(i).append("}\n");
    }
    assertThat(field(load(text.toString()), 99_999, "mode")).hasToString("0640");
  }

  @ParameterizedTest
  @ValueSource(strings = {"*v", "!var v"})
  void refusesValuesThatMultiply(String use) throws Exception {
    StringBuilder text = new StringBuilder("graph: g\nvars:\n  v0: &v0 [a]\n");
    for (int i = 1; i <= 12; i++) {
      text.append("  v%d: &v%d [%s]\n".formatted(i, i, (use + (i - 1) + ", ").repeat(9)));
    }
    assertThat(problems(text + "resources: {n: [{name: a, value: !var v12}]}"))
        .contains("more than 10,000,000 values");
  }

  @Test
  void refusesWhatIsTooDeepOrTooLong() throws Exception {
    assertThat(problems(withValue("", "[".repeat(50_000)))).contains("more than 100 deep");
    assertThat(problems(withValue("", "x".repeat(3 << 20)))).contains("longer than 2 MiB");
  }
}
