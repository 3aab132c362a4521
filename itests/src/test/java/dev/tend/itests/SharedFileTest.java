package dev.tend.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A file that Tend edits while another program writes to it. */
class SharedFileTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void anEditWaitsForAProgramThatIsHalfWayThroughSavingTheFile() throws IOException {
    site.write("etc/conf", "");
    site.resources("line: [{name: a, file: $DIR/etc/conf, content: port 2, match: ^port}]");
    TendProcess tend;
    try (OutputStream saving = Files.newOutputStream(site.path("etc/conf"))) {
      saving.write("first\n".getBytes(StandardCharsets.UTF_8));
      tend = site.tend("apply", TestSite.GRAPH).start().awaitLog("conf is being written");
      saving.write("port 1\nlast\n".getBytes(StandardCharsets.UTF_8));
    }
    tend.awaitExit().succeeded();
    assertThat(site.lines("etc/conf")).containsExactly("first", "port 2", "last");
  }
}
