package dev.tend.itests.plan;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HeldRemovalsTest {
  @AutoClose final TestSite site = new TestSite();

  @Test
  void aLiveRemovalWaitsUntilTheGraphHasBeenQuietForTwoSeconds() throws IOException {
    UndoableGraphs.files(site, "a");
    site.run();
    long edited = System.nanoTime();
    UndoableGraphs.files(site, "");

    await().untilAsserted(() -> assertThat(site.path("a")).doesNotExist());

    assertThat(Duration.ofNanos(System.nanoTime() - edited)).isGreaterThan(Duration.ofSeconds(2));
  }

  @Test
  void tooManyAreHeldAcrossARestartUntilTheyAreApproved() throws IOException {
    UndoableGraphs.files(site, "ab");
    TendProcess first = site.run("--max-removals", "1");
    UndoableGraphs.files(site, "");
    first.awaitLog("removals are held").stop();
    assertThat(site.apply("--max-removals", "1").failed().log()).contains("--approve-removals");
    site.start("--max-removals", "1").awaitLog("removals are held");

    assertThat(site.tend("status", "--check").finish().failed().out())
        .contains(site.expand("held         file[$DIR/a]"), "tend:approve", "2 held");
    assertThat(site.tend("status", "--json").finish().json().at("/held/resources")).hasSize(2);
    assertThat(site.path("a")).exists();
    assertThat(site.command("tend:approve").succeeded().out().lines()).hasSize(2);
    site.tend("wait").finish().succeeded();
    assertThat(site.path("a")).doesNotExist();
    assertThat(site.path("b")).doesNotExist();
    assertThat(site.command("tend:approve").failed().log()).contains("no removal is held");
  }

  @Test
  void whatWasThereBeforeTendIsSaidToStayAndNeedsNoApproval() throws IOException {
    site.write("found", "text\n");
    String top = "graph: g\non_remove: undo\nresources:\n";
    site.write(
        TestSite.GRAPH,
        top
            + """
              file: [{name: $DIR/found}, {name: $DIR/never, state: absent}]
              line: [{name: l, file: $DIR/found, content: text}]
              exec: [{name: idle, cmd: "true", refreshonly: true}]
            """);
    site.apply().succeeded();
    site.write(TestSite.GRAPH, top + "  noop: [{name: n}]");
    String note =
        "it was there before Tend, so it stays; to remove it, declare it with state: absent";

    assertThat(
            site.tend("plan", TestSite.GRAPH, "--max-removals", "0")
                .finish()
                .succeeded()
                .out()
                .lines())
        .containsExactlyInAnyOrder(
            site.expand("= spared file[$DIR/found]: " + note),
            "= spared line[l]: " + note,
            "plan: 2 spared, 1 unchanged");
    assertThat(site.apply("--max-removals", "0").succeeded().all()).contains(note, "2 spared");
    assertThat(site.apply().succeeded().all()).doesNotContain("spared");
  }

  @Test
  void destroySaysWhatItRemovedRestoredAndSpared() throws IOException {
    site.write("b", "before");
    UndoableGraphs.files(site, "abc");
    site.apply().succeeded();
    site.write("c", "mine");

    assertThat(site.apply("--destroy").succeeded().all())
        .contains("/a]: removed", "/b]: restored", "/c]: spared: ")
        .contains("0 changed, 1 removed, 1 restored, 0 unchanged, 1 spared");
    assertThat(site.apply("--destroy").succeeded().log()).contains("nothing to undo", "on_remove");
    assertThat(site.apply("--destroy", "--max-removals", "1").failed().log())
        .contains("exclude each other");
  }
}
