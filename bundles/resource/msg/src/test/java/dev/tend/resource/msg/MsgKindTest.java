package dev.tend.resource.msg;

import static dev.tend.api.kind.Cause.EVENT;
import static dev.tend.api.kind.Cause.RECHECK;
import static dev.tend.api.kind.Cause.REFRESH;
import static dev.tend.api.kind.Cause.START;
import static dev.tend.linux.RecordingSignal.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.linux.KindDriver;
import dev.tend.resource.msg.MsgKind.Spec;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class MsgKindTest {
  private final Path journalPath;
  private final Path syslogPath;
  @AutoClose private final DatagramListener journal;
  @AutoClose private final DatagramListener syslog;
  @AutoClose private final KindDriver<Spec> rig;

  MsgKindTest(@TempDir Path folder) {
    journalPath = folder.resolve("journal");
    syslogPath = folder.resolve("log");
    journal = new DatagramListener(journalPath);
    syslog = new DatagramListener(syslogPath);
    rig = new KindDriver<>(new MsgKind(journalPath, syslogPath), folder);
  }

  @Test
  void speaksOnEveryCauseButARecheckAndOnlyWhereItIsAskedTo() throws Exception {
    Spec want = new Spec("hello", "Notice", Map.of(), false, false);
    rig.expectInOrder(want, RECHECK);
    for (var cause : List.of(START, EVENT, REFRESH)) {
      assertThat(rig.apply(want, cause).isAlways()).isTrue();
    }
    assertThat(rig.logged).hasSize(3).containsOnly("info: hello");
    assertThat(journal.next()).isEmpty();
    assertThat(syslog.next()).isEmpty();
  }

  @Test
  void aCheckLogsButSendsNothing() throws Exception {
    rig.check(new Spec("hello", "Warning", Map.of(), true, true), START);
    assertThat(rig.logged).containsExactly("warn: hello");
    assertThat(journal.next()).isEmpty();
    assertThat(syslog.next()).isEmpty();
  }

  @Test
  void aLineBreakCannotForgeAJournalField() throws Exception {
    rig.apply(new Spec("é\nPRIORITY=0", "err", Map.of("site", "shop"), true, false), START);
    assertThat(journal.next())
        .contains(
            field("MESSAGE", "é\nPRIORITY=0")
                + field("PRIORITY", "3")
                + field("SYSLOG_IDENTIFIER", "tend")
                + field("SITE", "shop"));
  }

  @Test
  void syslogGetsTheDaemonFacilityAndNoticeForAnUnknownPriority() throws Exception {
    rig.apply(new Spec("a\0b", "loud", Map.of(), false, true), START);
    assertThat(syslog.next().orElseThrow())
        .matches("<29>[A-Z][a-z]{2} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d tend\\[\\d+]: a b");
  }

  @Test
  void secretsAreMaskedBeforeTheyLeave() throws Exception {
    rig.apply(
        new Spec("is " + KindDriver.SECRET, "", Map.of("A", KindDriver.SECRET), true, true), START);
    assertThat(journal.next().orElseThrow()).contains("is ***").doesNotContain(KindDriver.SECRET);
    assertThat(syslog.next().orElseThrow()).endsWith("is ***");
  }

  @Test
  void aSyslogThatListensOnAStreamGetsTheMessageToo() throws Exception {
    Files.delete(syslogPath);
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(syslogPath));
      rig.apply(new Spec("hello", "Debug", Map.of(), false, true), START);
      try (SocketChannel client = server.accept()) {
        assertThat(new String(Channels.newInputStream(client).readAllBytes(), UTF_8))
            .startsWith("<31>")
            .endsWith(": hello\0");
      }
    }
  }

  @Test
  void aMissingJournalFailsAndAMissingSyslogWarns() throws Exception {
    journal.close();
    Files.delete(syslogPath);
    assertThatThrownBy(() -> rig.apply(new Spec("hello", "", Map.of(), true, false), START))
        .hasMessageContainingAll(journalPath.toString(), "nothing listens", "journal: true");
    rig.apply(new Spec("hello", "", Map.of(), false, true), START);
    assertThat(rig.logged.getLast()).startsWith("warn: ").contains("nothing listens");
  }

  @Test
  void aBurstWaitsForASlowDaemonAndLosesNothing() throws Exception {
    int burst = 1000;
    FutureTask<Integer> sending =
        new FutureTask<>(() -> {
          for (int i = 0; i < burst; i++) {
            rig.apply(new Spec("m" + i, "", Map.of(), false, true), REFRESH);
          }
          return burst;
        });
    Thread sender = Thread.ofPlatform().start(sending);
    eventually(() -> sender.getState() == Thread.State.TIMED_WAITING || sending.isDone());
    List<String> heard = new ArrayList<>();
    eventually(() -> {
      for (var next = syslog.next(); next.isPresent(); next = syslog.next()) {
        heard.add(next.get());
      }
      return heard.size() == burst;
    });
    assertThat(heard).hasSize(sending.get()).last().asString().endsWith(": m999");
  }

  @Test
  void theLargestValidMessageCanBeSent() throws Exception {
    String body = "x".repeat(128 << 10);
    Spec largest = new Spec(body, "", Map.of(), true, false);
    assertThat(rig.objections(largest)).isEmpty();
    rig.apply(largest, START);
    assertThat(journal.next().orElseThrow()).contains(body);
    assertThat(rig.objections(new Spec(body + "x", "", Map.of(), true, false)))
        .singleElement()
        .asString()
        .contains("128 KiB");
  }

  @Test
  void refusesFieldNamesThatTheJournalWouldNotTake() {
    for (String name : List.of("", "_PID", "a b", "a=b", "a\n", "é", "1st", "x".repeat(65))) {
      assertThat(rig.objections(new Spec("", "", Map.of(name, "x"), true, false)))
          .singleElement()
          .asString()
          .startsWith("fields: ");
    }
    assertThat(rig.objections(new Spec("", "", Map.of("1st", "x"), false, false))).isEmpty();
  }

  /** A name, a line break, the length in 64 bits with the low byte first, and the value. */
  private static String field(String name, String value) {
    return name + "\n" + (char) value.getBytes(UTF_8).length + "\0".repeat(7) + value + "\n";
  }
}
