package dev.tend.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Commands, and what makes them run. */
class ExecTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void aRefreshOnlyCommandRunsOncePerRepairAndNotAtStart() throws IOException {
    site.write("conf", "right");
    site.resources(
        """
        file: [{name: $DIR/conf, content: right, notify: "exec[reload]"}]
        exec: [{name: reload, shell: /bin/sh, cmd: echo ran >> log, refreshonly: true}]
        """);
    TendProcess tend = site.run();
    assertThat(site.lines("log")).isEmpty();

    site.write("conf", "wrong");
    tend.awaitLog("exec[reload]: refreshed").stop().succeeded();

    assertThat(site.path("conf")).hasContent("right");
    assertThat(site.lines("log")).hasSize(1);
  }

  @Test
  void aFailureShowsTheOutputAndBlocksOnlyItsDependants() throws IOException {
    site.resources(
        """
        exec: [{name: bad, shell: /bin/sh, cmd: "echo no luck; exit 3", before: "file[after]"}]
        file: [{name: after, path: $DIR/after}, {name: $DIR/apart}]
        """);

    assertThat(site.apply().failed().log())
        .contains("status 3", "  | no luck", "file[after]: skipped: exec[bad] failed");
    assertThat(site.path("after")).doesNotExist();
    assertThat(site.path("apart")).exists();
  }

  @Test
  void eachLineOfAWatchCommandRunsTheCommandAgain() throws IOException {
    site.write("events", "");
    site.resources(
        "exec: [{name: x, shell: /bin/sh, cmd: echo ran >> log, watchcmd: tail -f events}]");
    TendProcess tend = site.run();

    site.shell("echo now >> events");

    tend.awaitLog("exec[x]: changed", 2).stop().succeeded();
    assertThat(site.lines("log")).hasSize(2);
  }

  @Test
  void independentCommandsRunAtTheSameTime() throws IOException {
    site.shell("mkfifo meeting");
    site.resources(
        """
        exec:
        - {name: speaker, shell: /bin/sh, cmd: echo hello > meeting}
        - {name: listener, shell: /bin/sh, cmd: cat meeting > heard}
        """);
    site.apply().succeeded();

    assertThat(site.path("heard")).hasContent("hello");
  }

  @Test
  void aTimerRefreshesWhatComesAfterIt() throws IOException {
    site.resources(
        """
        timer: [{name: tick, interval: 1, before: "exec[x]"}]
        exec: [{name: x, cmd: /bin/true, refreshonly: true}]
        """);

    assertThat(site.run().awaitLog("exec[x]: refreshed", 2).stop().status()).isZero();
  }
}
