package dev.tend.itests.show;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendCommand;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.net.URLEncoder;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** A name that could break any output, in a locale that knows only ASCII. */
class OddNamesTest {
  private static final String NAME = "a b\"c'd\\e\nf<g>&$h{é}日本😀";

  @AutoClose private final TestSite site = new TestSite();

  private TendCommand tend(String... words) {
    return site.tend(words).env("LANG", "C").env("LC_ALL", "C");
  }

  @Test
  void comesThroughEveryOutput() throws Exception {
    String quoted = JsonMapper.shared().writeValueAsString(NAME).substring(1);
    site.resources(
        "file: [{name: \"%s, path: \"$DIR/%<s, content: x, before: \"noop[n]\"}]\nnoop: [{name: n}]"
            .formatted(quoted));
    String id = "file[" + NAME + "]";
    assertThat(
            tend("graph", TestSite.GRAPH, "--json")
                .finish()
                .succeeded()
                .json()
                .at("/edges/0/from")
                .asString())
        .isEqualTo(id);
    assertThat(tend("graph", TestSite.GRAPH, "--format", "svg").finish().succeeded().out())
        .contains("f&lt;g&gt;&amp;$h{é}日本😀");
    tend("plan", TestSite.GRAPH, "--out", "odd.plan").finish().succeeded();
    TendResult applied = tend("apply", "odd.plan").finish().succeeded();
    assertThat(applied.out().lines())
        .hasSize(2)
        .first()
        .asString()
        .startsWith(id.replace("\n", "\\n"));
    assertThat(site.path(NAME)).hasContent("x");

    TendProcess running =
        tend("run", TestSite.GRAPH, "--web", "0", "--log-format", "json").start().awaitConverged();
    site.overwriteAndAwaitRepair(NAME);
    running.awaitLog("changed (");
    assertThat(
            running
                .log()
                .lines()
                .map(line -> JsonMapper.shared().readTree(line).get("origin").asString()))
        .contains(id);
    TendResult status = tend("status", "--json").finish();
    assertThat(status.resource(id).get("state").asString()).isEqualTo("ok");
    String view =
        status.json().get("web").asString().replace("/?", "/view?")
            + "&selected="
            + URLEncoder.encode(id, UTF_8);
    assertThat(
            JsonMapper.shared()
                .readTree(HttpRequests.get(view).body())
                .at("/selected/id")
                .asString())
        .isEqualTo(id);
  }
}
