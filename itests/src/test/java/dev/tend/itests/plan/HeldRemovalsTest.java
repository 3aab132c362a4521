package dev.tend.itests.plan;

import static dev.tend.itests.harness.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.Site;
import dev.tend.itests.harness.Tend;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HeldRemovalsTest {
  @AutoClose final Site site = new Site();

  @Test
  void aLiveRemovalWaitsUntilTheGraphHasBeenQuietForTwoSeconds() throws IOException {
    Graphs.files(site, "a");
    site.run();
    long edited = System.nanoTime();
    Graphs.files(site, "");

    await().untilAsserted(() -> assertThat(site.path("a")).doesNotExist());

    assertThat(Duration.ofNanos(System.nanoTime() - edited)).isGreaterThan(Duration.ofSeconds(2));
  }

  @Test
  void tooManyAreHeldAcrossARestartUntilTheyAreApproved() throws IOException {
    Graphs.files(site, "ab");
    Tend first = site.run("--max-removals", "1");
    Graphs.files(site, "");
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
  void destroySaysWhatItRemovedRestoredAndSpared() throws IOException {
    site.write("b", "before");
    Graphs.files(site, "abc");
    site.apply().succeeded();
    site.write("c", "mine");

    assertThat(site.apply("--destroy").succeeded().all())
        .contains("/a]: removed", "/b]: restored", "/c]: spared: ", "1 spared");
    assertThat(site.apply("--destroy").succeeded().log()).contains("nothing to undo", "on_remove");
    assertThat(site.apply("--destroy", "--max-removals", "1").failed().log())
        .contains("exclude each other");
  }
}
