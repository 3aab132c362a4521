package dev.tend.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A refresh that is owed is delivered, whatever comes between. */
class RefreshTest {
  @AutoClose private final TestSite site = new TestSite();

  @BeforeEach
  void aFileNotifiesAServiceThatWaitsForACommand() throws IOException {
    site.resources(
        """
        file: [{name: conf, path: $DIR/conf, content: new, notify: "exec[service]"}]
        exec:
        - {name: first, cmd: sh first.sh, after: "file[conf]", before: "exec[service]"}
        - {name: service, shell: /bin/sh, cmd: echo restarted >> log, refreshonly: true}
        """);
  }

  @Test
  void survivesAFailureInBetween() throws IOException {
    site.write("first.sh", "exit 1");
    site.apply().failed();

    assertThatTheServiceRestartsOnceWhenMended();
  }

  @Test
  void survivesSigkill() throws IOException {
    site.write("first.sh", "echo $$ > pid; exec sleep 300");
    TendProcess tend = site.start();
    site.awaitPid("pid");
    tend.signal("KILL").awaitExit();

    assertThatTheServiceRestartsOnceWhenMended();
  }

  @Test
  void isNotUsedUpByNoop() throws IOException {
    site.write("first.sh", "exit 1");
    site.apply().failed();
    assertThat(site.apply("--noop").succeeded().out())
        .contains("exec[service]: would be refreshed");

    assertThatTheServiceRestartsOnceWhenMended();
  }

  private void assertThatTheServiceRestartsOnceWhenMended() throws IOException {
    assertThat(site.lines("log")).isEmpty();
    site.write("first.sh", "exit 0");

    assertThat(site.apply("--json").succeeded().resultOf("file[conf]")).isEqualTo("unchanged");
    assertThat(site.lines("log")).containsExactly("restarted");
    site.apply().succeeded();
    assertThat(site.lines("log")).containsExactly("restarted");
  }
}
