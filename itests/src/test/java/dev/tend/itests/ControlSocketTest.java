package dev.tend.itests;

import static dev.tend.itests.harness.Polling.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TendCommand;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The socket's life, and who may use it. */
class ControlSocketTest {
  private static final String SOCKET = "prefix/control.sock";
  private static final String GREETING = "tend-control 1\n";

  @AutoClose private final TestSite site = new TestSite();

  @BeforeEach
  void writeAGraph() throws IOException {
    site.resources("file: [{name: $DIR/kept, content: right}]");
  }

  @Test
  void isPrivateReplacesADeadTendsAndGoesAtTheEnd() throws IOException {
    TendProcess first = site.tend("run", TestSite.GRAPH).after("umask 0").start().awaitConverged();
    assertThat(site.mode(SOCKET)).isEqualTo("600");
    first.signal("KILL").awaitExit();
    assertThat(site.path(SOCKET)).exists();
    assertThat(site.tend("status").finish().failed().log()).contains("no Tend is running");

    TendProcess second = site.run();
    site.start().awaitExit().failed();
    site.tend("status", "--check").finish().succeeded();
    second.stop().succeeded();
    assertThat(site.shell("ls prefix")).doesNotContain("control");
  }

  @Test
  void worksInAPrefixThatIsLongerThanAnAddress() throws IOException {
    String prefix = "$DIR/" + "é long/".repeat(40);
    site.run("--prefix", prefix);

    site.tend("status", "--check", "--prefix", prefix).finish().succeeded();
    assertThat(site.mode("é long/".repeat(40) + "control.sock")).isEqualTo("600");
  }

  @Test
  void clientsThatStallOrTalkNonsenseHarmNothing() throws IOException {
    TendProcess tend = site.run();
    String log = tend.log();
    try (SocketChannel _ = send("");
        SocketChannel _ = send(GREETING + "R\0\0\0\11half");
        SocketChannel _ = send(GREETING + "R\0\0\0\4help".repeat(500));
        SocketChannel newer = send("tend-control 2\n");
        SocketChannel huge = send(GREETING + "R\177\377\377\377");
        SocketChannel unknown = send(GREETING + "?\0\0\0\0")) {
      awaitHangUp(newer);
      awaitHangUp(huge);
      awaitHangUp(unknown);

      site.command("tend:status").succeeded();
      site.overwriteAndAwaitRepair("kept");
      assertThat(tend.stop().succeeded().log()).startsWith(log).doesNotContain("warning");
    }
  }

  @Test
  @Tag("root")
  void refusesAnotherUserEvenIfTheModesAreOpened() throws IOException {
    site.run();
    site.shell(
        "cp -R '" + ProjectPaths.DISTRIBUTION + "' tend; chmod -R a+rX tend; chmod 755 . ..");
    TendCommand stranger =
        site.tend("shell", "-c", "tend:pause")
            .program("tend/bin/tend")
            .after("exec setpriv --reuid=65534 --regid=65534 --clear-groups \"$@\"");

    assertThat(stranger.finish().failed().log()).contains("permission denied");
    site.shell("chmod 755 prefix; chmod 666 " + SOCKET);
    assertThat(stranger.finish().failed().log()).contains("answers only the user root");
    assertThat(site.tend("status").finish().succeeded().out()).doesNotContain("paused");
  }

  private SocketChannel send(String bytes) throws IOException {
    SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(site.path(SOCKET)));
    channel.write(ByteBuffer.wrap(bytes.getBytes(ISO_8859_1)));
    return channel;
  }

  private static void awaitHangUp(SocketChannel channel) throws IOException {
    channel.configureBlocking(false);
    await().until(() -> channel.read(ByteBuffer.allocate(99)) < 0);
  }
}
