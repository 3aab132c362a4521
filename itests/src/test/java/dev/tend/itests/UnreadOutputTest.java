package dev.tend.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tend's output goes to a FIFO that it holds open itself, and that nobody reads. */
class UnreadOutputTest {
  private static final String UNREAD = "mkfifo pipe; exec 1<>pipe 2>&1";

  @AutoClose private final TestSite site = new TestSite();

  /** A hundred lines of 60,000 characters are more than the pipe and Tend's backlog hold. */
  private void writeTalkativeGraph() throws IOException {
    site.resources(
        """
        file: [{name: $DIR/kept, content: right}]
        exec:
        - {name: !text "{{ 'x' * 60000 }}{{ item }}", each: %s, cmd: ["true"], before: "file[$DIR/kept]"}
        """
            .formatted(IntStream.range(0, 100).boxed().toList()));
  }

  @Test
  void runRepairsAnswersAndStopsAndCountsWhatItDropped() throws IOException {
    writeTalkativeGraph();
    TendProcess tend = site.tend("run", TestSite.GRAPH).after(UNREAD).start();
    site.awaitContent("kept", "right");

    site.overwriteAndAwaitRepair("kept");
    TendResult status = site.tend("wait", "--json").finish().succeeded();

    assertThat(status.json().required("dropped_log_lines").asInt()).isPositive();
    tend.signal("TERM").awaitExit().succeeded();
  }

  @Test
  void applyFinishesItsPassAndFailsIfASignalCostsItsResults() throws IOException {
    writeTalkativeGraph();
    TendProcess tend = site.tend("apply", TestSite.GRAPH).after(UNREAD).start();
    site.awaitContent("kept", "right");

    tend.signal("TERM").awaitExit().failed();
  }
}
