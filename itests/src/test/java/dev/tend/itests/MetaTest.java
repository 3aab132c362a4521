package dev.tend.itests;

import static dev.tend.itests.harness.Polling.awaitEnd;
import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each meta-parameter. */
class MetaTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void noopHoldsBackOneResourceAndItsRefreshButNotItsDependants() throws IOException {
    site.resources(
        """
        file:
        - {name: held, path: $DIR/held, meta: {noop: true}, notify: "exec[x]"}
        - {name: $DIR/after, after: "file[held]"}
        exec: [{name: x, cmd: touch refreshed, refreshonly: true}]
        """);

    assertThat(site.apply().succeeded().out()).contains("file[held]: would be created");
    assertThat(site.path("held")).doesNotExist();
    assertThat(site.path("refreshed")).doesNotExist();
    assertThat(site.path("after")).exists();
  }

  @Test
  void retryCountsExtraAttempts() throws IOException {
    site.write("try.sh", "echo x >> $1; [ $(wc -l < $1) -ge 5 ]");
    site.resources(
        """
        exec:
        - {name: few, cmd: sh try.sh few, meta: {retry: 2}}
        - {name: endless, cmd: sh try.sh endless, meta: {retry: -1}}
        """);

    TendResult ending = site.apply("--json").failed();

    assertThat(ending.resultOf("exec[few]")).isEqualTo("failed");
    assertThat(site.lines("few")).hasSize(3);
    assertThat(ending.resultOf("exec[endless]")).isEqualTo("changed");
    assertThat(site.lines("endless")).hasSize(5);
  }

  @Test
  void delayPutsTheRetryOff() throws IOException {
    site.resources(
        """
        exec: [{name: x, shell: /bin/sh, cmd: "echo x >> log; false", meta: {retry: 1, delay: 600000}}]
        file: [{name: $DIR/conf, content: right}]
        """);
    TendProcess tend =
        site.start().awaitLog("trying again in 600000 ms").awaitLog("conf]: created");
    site.overwriteAndAwaitRepair("conf");

    tend.stop().succeeded();
    assertThat(site.lines("log")).hasSize(1);
  }

  @Test
  void pollReplacesTheWatch() throws IOException {
    site.resources(
        """
        file:
        - {name: $DIR/often, content: right, meta: {poll: 1}}
        - {name: $DIR/seldom, content: right, meta: {poll: 3600}}
        - {name: $DIR/once, content: right, meta: {poll: -1}}
        """);
    TendProcess tend = site.run();
    site.write("seldom", "wrong");
    site.write("once", "wrong");
    site.overwriteAndAwaitRepair("often");

    tend.stop().succeeded();
    assertThat(site.path("seldom")).hasContent("wrong");
    assertThat(site.path("once")).hasContent("wrong");
  }

  @Test
  void pollsThatChangeNothingDoNotHoldUpConvergence() throws IOException {
    site.resources("file: [{name: $DIR/conf, meta: {poll: 1}}]");

    assertThat(site.start("-t", "2").awaitExit().status()).isZero();
  }

  @Test
  void limitAllowsABurstAndThenDelaysEventsWithoutLosingThem() throws IOException {
    site.resources(
        """
        file:
        - {name: slow, path: $DIR/slow, content: right, meta: {limit: 0.001, burst: 2}}
        - {name: $DIR/brisk, content: right, meta: {limit: 2, burst: 1}}
        """);
    TendProcess tend = site.start().awaitLog("file[slow]: created").awaitLog("brisk]: created");
    site.write("slow", "wrong");
    site.awaitContent("slow", "right");

    site.write("slow", "wrong");
    site.overwriteAndAwaitRepair("brisk");
    site.overwriteAndAwaitRepair("brisk");

    tend.stop().succeeded();
    assertThat(site.path("slow")).hasContent("wrong");
  }

  @ParameterizedTest
  @CsvSource({"'sema: [lock]', --sema=-1", "'', --sema=1"})
  void aSemaphoreMakesCommandsTakeTurns(String meta, String flag) throws IOException {
    site.write("alone.sh", "mkdir busy && sleep 0.1 && rmdir busy");
    site.resources(
        "exec: [{name: !var item, each: [a, b, c, d], cmd: sh alone.sh, meta: {" + meta + "}}]");

    assertThat(site.apply(flag).succeeded().out()).contains("4 changed");
  }

  @Test
  void aSemaphoreOfTwoLetsTwoMeet() throws IOException {
    site.shell("mkfifo meeting");
    site.resources(
        """
        exec:
        - {name: speaker, shell: /bin/sh, cmd: echo > meeting, meta: {sema: ["lock:2"]}}
        - {name: listener, cmd: cat meeting, meta: {sema: ["lock:2"]}}
        """);

    assertThat(site.apply().succeeded().out()).contains("2 changed");
  }

  @Test
  void autoedgeOffDropsTheEdgeFromTheParentFolder() throws IOException {
    site.resources(
        """
        file:
        - {name: folder, path: $DIR/d/}
        - {name: with, path: $DIR/d/a}
        - {name: without, path: $DIR/d/b, meta: {autoedge: false}}
        """);

    assertThat(
            site.tend("graph", GRAPH, "--json")
                .finish()
                .json()
                .get("edges")
                .findValuesAsString("to"))
        .containsExactly("file[with]");
  }

  @Test
  void autogroupLeavesEachResourceItsOwnResult() throws IOException {
    site.resources(
        """
        file:
        - {name: a, path: $DIR/a, meta: {autogroup: true}}
        - {name: b, path: $DIR/missing/b, meta: {autogroup: true}}
        - {name: c, path: $DIR/c, meta: {autogroup: false}}
        """);
    TendResult ending = site.apply("--json").failed();

    assertThat(Stream.of("file[a]", "file[b]", "file[c]").map(ending::resultOf))
        .containsExactly("changed", "failed", "changed");
  }

  @Test
  void timeoutCancelsAnAction() throws IOException {
    site.resources(
        "exec: [{name: x, shell: /bin/sh, cmd: echo $$ > pid; exec sleep 300, meta: {timeout: 3000}}]");

    assertThat(site.apply().failed().log()).containsPattern("exec\\[x]: failed: .*time");
    awaitEnd(site.awaitPid("pid"));
  }

  @Test
  void aLimitWithoutABurstIsRefused() throws IOException {
    site.resources("noop: [{name: x, meta: {limit: 1}}]");

    assertThat(site.apply().failed().log()).contains("graph.yaml:3:", "burst");
  }
}
