package dev.tend.itests.show;

import static dev.tend.itests.harness.Polling.await;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The live page. */
class WebTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  /** What is painted: each node's label and colour. */
  private static final String PAINTED =
      "document.getElementById('graph')._cyreg.cy.nodes().map(n => n.style('label') + ' ' + n.style('border-color')).join()";

  private static final String GREEN = " rgb(26,127,75)";
  private static final String RED = " rgb(207,34,46)";

  @AutoClose private final TestSite site = new TestSite();

  private String url() throws IOException {
    String url = site.tend("status", "--json").finish().json().get("web").asString();
    assertThat(site.tend("status").finish().out()).contains("web: " + url);
    return url;
  }

  @Test
  void needsTheTokenChangesNothingAndKeepsSecrets() throws Exception {
    site.resources(
        """
        file: [{name: key, path: $DIR/key, content: !secret hunter2}]
        exec: [{name: leak, cmd: !secret 'echo hunter2; exit 1', shell: /bin/sh}]
        """);
    TendProcess tend = site.run("--web", "0");
    String url = url();
    String token = url.substring(url.indexOf('?'));
    String origin = url.replace("/" + token, "");
    assertThat(origin).startsWith("http://127.0.0.1:");
    assertThat(tend.log()).doesNotContain(token);
    for (String path : List.of("/", "/view", "/page.js", "/view?token=", "/view" + token + "0")) {
      assertThat(HttpRequests.get(origin + path).statusCode()).as(path).isEqualTo(403);
    }
    assertThat(HttpRequests.send("POST", origin + "/view" + token, "x").statusCode())
        .isEqualTo(405);
    assertThat(HttpRequests.get(origin + "/../META-INF/MANIFEST.MF" + token).statusCode())
        .isEqualTo(404);
    for (String id : List.of("file%5Bkey%5D", "exec%5Bleak%5D")) {
      assertThat(HttpRequests.get(origin + "/view" + token + "&selected=" + id).body())
          .contains("\"selected\":{")
          .doesNotContain("hunter2");
    }
    String taken = origin.substring("http://".length());
    assertThat(
            site.tend("run", TestSite.GRAPH, "--web", taken, "--prefix", "other")
                .finish()
                .failed()
                .log())
        .contains("cannot listen on " + taken, "give --web another address");
  }

  @Test
  void followsTheGraphInChromiumAndFoldsTenThousandResources() throws Exception {
    String graph =
        """
        file:
        - {name: conf, path: $DIR/conf, content: good, mode: 0644, notify: "exec[reload]"}
        exec:
        - {name: reload, cmd: '! cat $DIR/broken', shell: /bin/sh, before: "noop[last]"}
        noop:
        - name: last
        - name: "%s"
        """
            .formatted(MARKUP);
    site.resources(graph);
    TendProcess tend = site.run("--web", "127.0.0.1:0");
    try (HeadlessBrowser browser = new HeadlessBrowser(site)) {
      browser.open(url());
      browser.awaitText("summary", "healthy: 4 ok");
      assertThat(browser.evaluate(PAINTED).asString()).contains("exec\nreload" + GREEN, MARKUP);

      site.write("broken", MARKUP);
      site.shell("chmod 604 conf");
      await()
          .untilAsserted(() ->
              assertThat(browser.evaluate(PAINTED).asString()).contains("exec\nreload" + RED));
      browser.awaitText("events", "file[conf]: changed", "exec[reload]: failed");
      browser.click("//*[@id='resources']//button[.='file[conf]']");
      browser.awaitText("detail", "mode: 0604 → 0644");
      browser.click("//*[@id='resources']//button[.='exec[reload]']");
      browser.awaitText("detail", "failed: ", MARKUP);
      browser.awaitText("bundles", "dev.tend.resource.file");
      browser.awaitText("hosts", "this host");
      assertThat(browser.evaluate("document.images.length").asInt()).isZero();
      browser.saveScreenshot("web-small");

      site.resources(
          graph
              + IntStream.range(0, 10_000)
                  .mapToObj("- {name: n%d, after: \"file[conf]\"}\n"::formatted)
                  .collect(joining()));
      browser.awaitText("summary", "not healthy: 10003 ok, 1 failed");
      assertThat(browser.evaluate(PAINTED).asString().split("\\),", -1))
          .hasSize(4)
          .anyMatch(it -> it.contains("10,001 ok"));
      browser.saveScreenshot("web-large");
      browser.type("//input", "n9999");
      await()
          .untilAsserted(() ->
              assertThat(browser.evaluate(PAINTED).asString()).isEqualTo("noop\nn9999" + GREEN));
      assertThat(browser.consoleErrors()).isEmpty();

      tend.stop().succeeded();
      browser.awaitText("summary", "Tend does not answer");
    }
  }
}
