package dev.tend.itests;

import static dev.tend.itests.MgmtGraphs.converge;
import static dev.tend.itests.MgmtGraphs.graph;
import static dev.tend.itests.MgmtGraphs.ifGiven;
import static dev.tend.itests.MgmtGraphs.load;
import static dev.tend.itests.MgmtGraphs.run;
import static dev.tend.itests.harness.Polling.await;
import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * mgmt's own graphs end as they should. They are not part of the project, so these tests exist only
 * when {@code ./test} is given their folder.
 */
class MgmtGraphsTest {
  private static void assertThreeFiles(TestSite site) {
    for (String name : List.of("f1", "f2", "f3")) {
      assertThat(site.path("mgmt/" + name)).hasContent("i am " + name);
    }
  }

  private static int mostNapsAtOnce(TestSite site, int naps) throws IOException {
    assertThat(site.lines("naps")).hasSize(2 * naps);
    int now = 0;
    int most = 0;
    for (String mark : site.lines("naps")) {
      now += mark.equals("+") ? 1 : -1;
      most = Math.max(most, now);
    }
    return most;
  }

  private static void assertRanInOrder(TendResult ending, String... names) {
    assertThat(ending.log())
        .containsSubsequence(Stream.of(names).map(name -> "exec[" + name + "]: changed").toList());
  }

  @TestFactory
  Stream<DynamicTest> fileGraphs() {
    return ifGiven(
        graph(
            "apply/autoedges1",
            "makes the folder, and the file only once its parent exists",
            site -> {
              assertThat(converge(site).failed().resultOf("file[file1]")).isEqualTo("failed");
              site.shell("mkdir foo/bar");
              converge(site).succeeded();
              assertThat(site.path("foo/bar/f1")).hasContent("i am f1");
            }),
        graph(
            "apply/deep-dirs",
            "makes no parents",
            site -> {
              converge(site).failed();
              assertThat(site.path("mgmt")).isEmptyDirectory();
              site.shell("mkdir -p mgmt/a/b/c");
              converge(site).succeeded();
              assertThat(site.path("mgmt/a/b/c/f1")).hasContent("i am f1");
            }),
        graph(
            "apply/file-mode",
            "sets octal modes",
            site -> {
              converge(site).succeeded();
              assertThreeFiles(site);
              assertThat(List.of(site.mode("mgmt/f2"), site.mode("mgmt/f3")))
                  .containsExactly("741", "614");
            }),
        graph(
            "apply/file-owner",
            "sets owners, which only root may do",
            site -> {
              if (site.shell("id -u").equals("0")) {
                converge(site).succeeded();
                assertThat(site.shell("stat -c %u:%g mgmt/f1 mgmt/f2")).isEqualTo("0:0\n1:2");
              } else {
                assertThat(converge(site).failed().resultOf("file[file2]")).isEqualTo("failed");
                assertThat(site.path("mgmt")).isEmptyDirectory();
              }
            }),
        graph(
            "apply/graph0",
            "writes its file",
            site -> {
              converge(site).succeeded();
              assertThat(site.path("mgmt-hello-world")).content().startsWith("hello world");
            }),
        graph(
            "apply/limit1",
            "goes on repairing after its burst",
            site -> {
              run(site).start().awaitConverged();
              for (int turn = 0; turn < 5; turn++) {
                site.overwriteAndAwaitRepair("mgmt/limit");
              }
              site.write("mgmt/limit", "wrong");
              await()
                  .during(Duration.ofSeconds(1))
                  .until(() -> site.lines("mgmt/limit").contains("wrong"));
            }),
        graph(
            "apply/noop1",
            "creates nothing",
            site -> {
              assertThat(converge(site).succeeded().log())
                  .contains("file[file1]: would be created");
              assertThat(site.path("mgmt-hello-noop")).doesNotExist();
            }),
        graph(
            "apply/poll1",
            "repairs all three files",
            site -> {
              run(site).start().awaitConverged();
              for (String name : List.of("f2", "f3", "f1")) {
                site.overwriteAndAwaitRepair("mgmt/" + name);
              }
            }),
        graph(
            "apply/prometheus-3",
            "leaves out the file with noop",
            site -> {
              converge(site).succeeded();
              assertThreeFiles(site);
              assertThat(site.path("mgmt/f4")).doesNotExist();
            }),
        graph(
            "apply/t2",
            "writes, removes and makes a folder",
            site -> {
              site.write("mgmt/f4", "unwanted");
              converge(site).succeeded();
              assertThreeFiles(site);
              assertThat(site.path("mgmt/f4")).doesNotExist();
              assertThat(site.path("mgmt/dir1")).isDirectory();
            }),
        graph(
            "apply/yaml-change1a",
            "gives way to yaml-change1b",
            site -> {
              run(site).start();
              site.awaitContent("mgmt/change1", "hello world");
              load(site, "apply/yaml-change1b");
              site.awaitContent("mgmt/change1", "goodbye world");
            }));
  }

  @TestFactory
  Stream<DynamicTest> execGraphs() {
    return ifGiven(
        graph(
            "apply/exec-fail",
            "fails and still converges",
            site ->
                assertThat(converge(site).failed().resultOf("exec[exec1]")).isEqualTo("failed")),
        graph(
            "apply/exec1b",
            "sleeps twice, in order",
            site -> {
              assertRanInOrder(converge(site).succeeded(), "exec1", "exec2");
              assertThat(mostNapsAtOnce(site, 2)).isOne();
            }),
        graph(
            "apply/exec1c",
            "echoes once, and fails when its watches end",
            site -> {
              site.script("bin/sleep", "until [ -e $DIR/wake ]; do /bin/sleep 0.05; done");
              TendProcess tend = run(site).start().awaitConverged();
              site.write("wake", "");
              TendResult ending = tend.awaitLog("its watch failed", 2).stop();
              assertRanInOrder(ending, "exec1", "exec2");
              assertThat(ending.log()).containsOnlyOnce("exec[exec1]: changed");
            }),
        graph(
            "apply/exec3-sema",
            "sleeps four times, one at a time",
            site -> {
              assertRanInOrder(converge(site).succeeded(), "pkg10", "svc10", "exec10");
              assertThat(mostNapsAtOnce(site, 4)).isOne();
            }),
        graph(
            "apply/graph-exit2",
            "fails eleven times and blocks its chain",
            site -> {
              TendResult ending = converge(site).failed();
              assertThat(ending.log().lines())
                  .filteredOn(it -> it.startsWith("exec[exec1]: failed"))
                  .hasSize(11);
              assertThat(Stream.of(0, 2, 3, 4).map(n -> ending.resultOf("exec[exec" + n + "]")))
                  .containsExactly("changed", "skipped", "skipped", "skipped");
            }),
        graph(
            "apply/sema-1",
            "sleeps eight times, some at once",
            site -> {
              assertRanInOrder(converge(site).succeeded(), "exec3", "exec4", "exec7");
              assertThat(mostNapsAtOnce(site, 8)).isGreaterThan(1);
            }),
        graph(
            "apply/sema-1",
            "sleeps at most twice at once with --sema 2",
            site -> {
              converge(site, "--sema", "2").succeeded();
              assertThat(mostNapsAtOnce(site, 8)).isLessThanOrEqualTo(2);
            }),
        graph(
            "apply/t5b",
            "fans in and out",
            site -> {
              TendResult ending = converge(site).succeeded();
              assertRanInOrder(ending, "exec1", "exec3", "exec4");
              assertRanInOrder(ending, "exec2", "exec3", "exec5");
              assertThat(mostNapsAtOnce(site, 5)).isLessThanOrEqualTo(2);
            }),
        graph(
            "apply/timer1",
            "repeats its command and so outlasts the timeout",
            site -> {
              TendProcess tend = run(site, "--converged-timeout=4").start();
              assertRanInOrder(
                  tend.awaitLog("exec[exec1]: refreshed", 2).stop().succeeded(), "exec1");
            }));
  }

  /** Applying these would change the machine. */
  @TestFactory
  Stream<DynamicTest> graphsThatAreOnlyValidated() {
    return ifGiven(
        Stream.of(
                "autoedges3",
                "autogroup1",
                "hostname",
                "msg1",
                "nspawn1",
                "pkg1",
                "svc1",
                "virt1",
                "virt4")
            .map(name ->
                graph(
                    "validate-only/" + name,
                    "is valid",
                    site -> site.tend("validate", GRAPH).finish().succeeded()))
            .toArray(DynamicTest[]::new));
  }
}
