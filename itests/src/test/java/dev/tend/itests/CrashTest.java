package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tend is killed once its work has caused a seeded number of events in the tree. */
class CrashTest {
  /** Either direction causes several times as many. */
  private static final int MOST_EVENTS = 60;

  private static final String START =
      """
      rm -rf tree source; mkdir -p tree/purged/sub tree/gone/sub tree/mirror source/sub
      for n in $(seq 20); do
        echo old $n > tree/old$n; echo stray $n > tree/purged/$n; echo gone $n > tree/gone/sub/$n
        echo copy $n > source/$n; echo deep $n > source/sub/$n
      done
      seq 400000 > tree/big; seq 2 400000 > big; echo mine > tree/mirror/1; echo x > tree/retyped
      ln -s old1 tree/link; ln -s 1 tree/purged/link; chmod 640 tree/old*; chmod 2750 tree/gone
      if [ $(id -u) = 0 ]; then chown -hR 1:2 tree/old1* tree/gone tree/link; fi
      """;

  private static final String RESOURCES =
      """
      graph: crash
      on_remove: undo
      vars: {numbers: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]}
      resources:
        file:
        - {name: !text "$DIR/tree/old{{ item }}", each: !var numbers, content: new, mode: 0604}
        - {name: !text "$DIR/tree/new{{ item }}", each: !var numbers, content: new}
        - {name: $DIR/tree/big, source: $DIR/big}
        - {name: $DIR/tree/link, target: big}
        - {name: $DIR/tree/retyped/, force: true}
        - {name: $DIR/tree/retyped/inner, content: inner}
        - {name: $DIR/tree/a/b/c/, force: true, mode: 0750}
        - {name: $DIR/tree/purged/, purge: true, recurse: true, force: true}
        - {name: $DIR/tree/gone/, state: absent, recurse: true}
        - {name: $DIR/tree/mirror/, source: $DIR/source, recurse: true}
        exec:
        - name: mark
          cmd: [touch, $DIR/tree/mark]
          creates: $DIR/tree/mark
          undocmd: [rm, -f, $DIR/tree/mark]
      """;

  @AutoClose private final TestSite site = new TestSite();

  @ParameterizedTest
  @ValueSource(ints = 1)
  void aRunThatIsKilledEndsAsAnUndisturbedOneAndIsUndoneExactly(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    site.write(GRAPH, RESOURCES);
    site.shell(START);
    String start = tree();
    site.apply().succeeded();
    String applied = tree();
    site.shell("rm -r prefix\n" + START);

    killAfter(1 + random.nextInt(MOST_EVENTS));
    site.apply().succeeded();
    assertThat(tree()).isEqualTo(applied).doesNotContain(".tend-tmp");

    killAfter(1 + random.nextInt(MOST_EVENTS), "--destroy");
    assertThat(site.apply("--destroy").succeeded().all()).doesNotContain("spared", "not all");
    assertThat(tree()).isEqualTo(start);
  }

  private void killAfter(int events, String... flags) throws Exception {
    try (WatchService watch = site.path("").getFileSystem().newWatchService()) {
      for (String folder : List.of("tree", "tree/purged", "tree/mirror")) {
        site.path(folder)
            .register(
                watch, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_DELETE);
      }
      TendProcess tend = site.tend("apply", GRAPH).with(flags).start();
      ProcessHandle process = ProcessHandle.of(tend.pid()).orElseThrow();
      for (int seen = 0; seen < events; ) {
        WatchKey key = watch.poll(60, TimeUnit.SECONDS);
        assertThat(key).as("progress after:%n%s", tend.log()).isNotNull();
        seen += key.pollEvents().stream().mapToInt(WatchEvent::count).sum();
        key.reset();
      }
      process.destroyForcibly();
      assertThat(tend.awaitExit().status()).as("the status after SIGKILL").isEqualTo(137);
    }
  }

  private String tree() throws IOException {
    return site.shell(
        "{ find tree -printf '%p %y %m %U:%G %l\\n'; find tree -type f -exec cksum {} +; } | sort");
  }
}
