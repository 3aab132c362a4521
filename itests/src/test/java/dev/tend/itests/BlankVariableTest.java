package dev.tend.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What an unset shell variable leaves on the command line, or in the environment. */
class BlankVariableTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void deletesNothingAndSetsNoEmptyPassword() throws IOException {
    site.write("srv/shop/index", "live");
    site.resources(
        """
        exec: [{name: clean, cmd: [rm, -r, !text "$DIR/srv/{{ site }}"]}]
        file: [{name: $DIR/password, mode: 0600, content: !secret {env: PASSWORD}}]
        """);

    String log =
        site.tend("apply", TestSite.GRAPH, "--var", "site=")
            .env("PASSWORD", "")
            .finish()
            .failed()
            .log();

    assertThat(log).contains("{{ site }} has no value", "PASSWORD is not set, or empty");
    assertThat(site.path("srv/shop/index")).exists();
  }
}
