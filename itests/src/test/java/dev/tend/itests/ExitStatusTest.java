package dev.tend.itests;

import static dev.tend.itests.harness.Polling.await;
import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When Tend exits, and with what. */
class ExitStatusTest {
  @AutoClose private final TestSite site = new TestSite();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          noop: [{name: a}]                                      | 0 | 0
          exec: [{name: a, cmd: "true"}]                         | 0 | 2
          exec: [{name: a, cmd: "true", meta: {noop: true}}]     | 0 | 2
          exec: [{name: a, cmd: "false"}]                        | 1 | 4
          exec: [{name: a, cmd: "true"}, {name: b, cmd: "false"}] | 1 | 6
          exec: [{name: a}]                                      | 1 | 1
          """)
  void tellsChangesFromFailuresOnlyWhenAsked(String resources, int plain, int detailed)
      throws IOException {
    site.resources(resources);

    site.apply().exitedWith(plain);
    site.apply("--detailed-exitcodes").exitedWith(detailed);
  }

  @Test
  void theConvergedTimeoutStartsAgainAfterARepair() throws IOException {
    site.resources("file: [{name: $DIR/conf, content: right}]");
    TendProcess tend = site.run("--converged-timeout", "5");
    await().during(Duration.ofSeconds(2)).until(tend::isAlive);

    long spoiled = System.nanoTime();
    site.overwriteAndAwaitRepair("conf");

    tend.awaitExit().succeeded();
    // Only a lower bound, which a slow machine cannot break.
    assertThat(Duration.ofNanos(System.nanoTime() - spoiled)).isGreaterThan(Duration.ofSeconds(5));
  }

  @ParameterizedTest
  @CsvSource({"true, 0", "false, 1"})
  void theMaxRuntimeEndsARunWithItsHealth(String command, int status) throws IOException {
    site.resources("exec: [{name: a, cmd: '" + command + "'}]");

    assertThat(site.start("--max-runtime", "4").awaitExit().status()).isEqualTo(status);
  }

  @Test
  void theMaxRuntimeFailsARunThatHasNotConverged() throws IOException {
    site.resources("exec: [{name: a, cmd: 'false', meta: {retry: -1, delay: 100}}]");

    assertThat(site.start("--max-runtime", "1").awaitExit().status()).isEqualTo(1);
  }

  @Test
  void aSignalEndsARunWithZeroEvenAfterFailures() throws IOException {
    site.resources("exec: [{name: a, cmd: 'false'}]");

    assertThat(site.run().stop().succeeded().out()).contains("1 failed");
  }

  @Test
  void aResultThatCannotBeWrittenIsAFailure() throws IOException {
    site.resources("noop: [{name: a}]");

    assertThat(site.tend("graph", GRAPH).after("exec > /dev/full").finish().failed().log())
        .contains("standard output could not be written");
  }
}
