package dev.tend.itests.world;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code tend world}, {@code !world} and {@code kv}, in the local World. */
class StringsTest {
  @AutoClose private final TestSite site = new TestSite();

  private TendResult world(String... words) throws IOException {
    return site.tend("world").with(words).withoutPrefixFlag().finish();
  }

  private TendResult setFromFile(String key) throws IOException {
    return site.tend("world", "set", key, "--stdin").after("exec <value").finish();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsValuesExactlyWithAndWithoutARunningTend(boolean running) throws IOException {
    if (running) {
      site.resources("noop: [{name: a}]");
      site.run();
    }
    String key = "-a/b é%2F\n";
    String value = " \"0644\"\r\n\t😀 ${x} \u001b\n\n";
    assertThat(world("get", "--", key).failed().log()).contains("the World has no key");
    world("set", "--if-missing", "--", key, value).succeeded();
    assertThat(world("set", "--if=other", "--", key, "x").failed().log()).contains("left as it is");
    assertThat(world("get", "--", key).succeeded().out()).isEqualTo(value);
    world("set", "--if", value, "--", key, "").succeeded();
    assertThat(world("ls").succeeded().out()).isEqualTo("-a/b é%2F\\n = \n");
    world("rm", "--", key).succeeded();

    String largest = "x".repeat(1 << 20);
    site.write("value", largest);
    setFromFile("big").succeeded();
    assertThat(world("ls", "--json").succeeded().json().get("keys"))
        .singleElement()
        .matches(it -> it.get("value").asString().equals(largest));
    assertThat(site.mode("prefix")).isEqualTo("700");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gte a                       | did you mean "get"?
          set a                       | an argument is missing; set takes KEY VALUE
          get a --if b                | --if is not expected
          set a b --if c --if-missing | exclude each other
          set a b --noop              | nothing is written
          """)
  void refusesMisuse(String words, String complaint) throws IOException {
    assertThat(world(words.split(" ")).failed().log()).contains(complaint);
    assertThat(site.path("prefix")).doesNotExist();
  }

  @Test
  void refusesAValueThatIsNoText() throws IOException {
    site.shell("printf '\\377' > value");
    assertThat(setFromFile("a").failed().log()).contains("UTF-8 text only");
  }

  @Test
  void aMissingKeyHoldsUpItsReaderAloneUntilItIsSet() throws IOException {
    site.resources(
        """
        file:
        - {name: $DIR/needs, content: !world greeting}
        - {name: $DIR/other, content: !world {key: greeting, default: none}}
        """);
    site.tend("validate", GRAPH).finish().succeeded();
    assertThat(site.apply().failed().log()).contains("the World has no key \"greeting\"");
    site.run();
    assertThat(site.path("other")).hasContent("none");
    assertThat(site.path("needs")).doesNotExist();

    assertThat(site.command("world:set greeting '{{ hi }}'; world:get greeting").succeeded().out())
        .isEqualTo("{{ hi }}\n");
    site.awaitContent("needs", "{{ hi }}");
    site.command("world:rm greeting").succeeded();
    site.awaitContent("other", "none");
    assertThat(site.tend("wait").finish().failed().out()).contains("blocked", "has no key");
    assertThat(site.path("needs")).hasContent("{{ hi }}");
  }

  @Test
  void validateChecksTheOtherFieldsOfAResourceThatReadsTheWorld() throws IOException {
    site.resources("file: [{name: $DIR/a, content: !world a, mdoe: 0644}]");
    assertThat(site.tend("validate", GRAPH).finish().failed().log()).contains("\"mdoe\"");
  }

  @Test
  void kvComparesAsItIsToldAndARefreshOverridesThat() throws IOException {
    site.resources(
        "kv: [{name: a, key: n, value: 10}, {name: b, key: t, value: 10}, {name: c, key: x, value: 1}]");
    site.apply("--hostname=h").succeeded();
    site.resources(
        """
        kv:
        - {name: a, key: n, value: 9, skiplessthan: true}
        - {name: b, key: t, value: 9, skiplessthan: true, skipcmpstyle: 1}
        - {name: c, key: x}
        """);
    site.apply("--hostname=h", "--noop").succeeded();
    assertThat(world("get", "x").succeeded().out()).isEqualTo("x [h] = 1\n");
    TendProcess tend = site.run("--hostname=h");
    assertThat(world("ls").succeeded().out()).isEqualTo("n [h] = 10\nt [h] = 9\n");
    site.command("tend:refresh kv[a]").succeeded();
    tend.awaitLog("kv[a]: ");
    assertThat(world("get", "n", "--host", "h").succeeded().out()).isEqualTo("9");
  }

  @Test
  void kvRefusesASecret() throws IOException {
    site.resources("kv: [{name: a, key: k, value: !secret hunter2}]");
    assertThat(site.apply().failed().all()).contains("is a secret").doesNotContain("hunter2");
    world("get", "k").failed();
  }
}
