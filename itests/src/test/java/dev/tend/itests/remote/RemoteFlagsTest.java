package dev.tend.itests.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is refused before any host is contacted. */
class RemoteFlagsTest {
  @AutoClose private final TestSite site = new TestSite();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run --remote a.yaml --no-server --seeds http://127.0.0.1:1 | --no-server and --remote exclude each other
          run --remote none.yaml              | add "remote: ssh://HOST"
          run --remote http.yaml              | http.yaml:2:9: remote takes ssh://HOST
          apply --remote a.yaml --install --noop | --install and --noop exclude each other
          plan none.yaml --remote a.yaml      | takes no graph for this machine
          """)
  void isRefused(String words, String message) throws IOException {
    site.write("a.yaml", "graph: a\nremote: [ssh://web1, ssh://web2]\n");
    site.write("none.yaml", "graph: a\n");
    site.write("http.yaml", "graph: a\nremote: http://me:hunter2@web1\n");
    // Were one let through, it would find no ssh to run.
    site.script("bin/ssh", "exit 1");
    String log =
        site.tend(words.split(" ", -1))
            .env("PATH", "$DIR/bin:/usr/bin:/bin")
            .finish()
            .failed()
            .log();
    assertThat(log).contains(message).doesNotContain("hunter2");
  }
}
