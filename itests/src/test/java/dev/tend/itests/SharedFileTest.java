package dev.tend.itests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Many edits of one file, and other programs that write to it too. */
class SharedFileTest {
  @AutoClose private final TestSite site = new TestSite();

  private static String lines(int count) {
    return IntStream.range(0, count)
        .mapToObj("- {name: l%d, file: $DIR/etc/conf, content: ours %<d}\n"::formatted)
        .collect(joining("", "line:\n", ""));
  }

  @Test
  void noLineThatAnotherProgramAppendsIsLostAndTheEditsShareTheirBackup() throws Exception {
    String large = "#".repeat(200_000);
    site.write("etc/conf", large + "\n");
    site.resources(lines(200));
    AtomicBoolean applied = new AtomicBoolean();
    FutureTask<List<String>> appender =
        new FutureTask<>(() -> {
          List<String> written = new ArrayList<>();
          while (!applied.get()) {
            written.add("theirs " + written.size());
            Files.writeString(
                site.path("etc/conf"), written.getLast() + "\n", StandardOpenOption.APPEND);
            Thread.sleep(Duration.ofMillis(2));
          }
          return written;
        });
    Thread.startVirtualThread(appender);
    try {
      site.apply().succeeded();
    } finally {
      applied.set(true);
    }

    List<String> all = new ArrayList<>(appender.get());
    all.add(large);
    IntStream.range(0, 200).forEach(n -> all.add("ours " + n));
    assertThat(site.lines("etc/conf")).containsExactlyInAnyOrderElementsOf(all);
    // A copy for each edit would take 40 MB.
    assertThat(Files.size(site.path("prefix/history.db"))).isLessThan(10_000_000);
  }

  @Test
  void editsThatAreReadyTogetherReplaceTheFileOnce() throws Exception {
    site.write("etc/conf", "first\n");
    site.resources(lines(10));
    int replacements = 0;
    try (WatchService watch = site.path("etc").getFileSystem().newWatchService()) {
      site.path("etc").register(watch, StandardWatchEventKinds.ENTRY_CREATE);
      site.apply().succeeded();
      site.write("etc/end", "");
      for (boolean ended = false; !ended; ) {
        WatchKey key = watch.take();
        for (var event : key.pollEvents()) {
          replacements += event.context().toString().equals("conf") ? event.count() : 0;
          ended |= event.context().toString().equals("end");
        }
        key.reset();
      }
    }
    assertThat(replacements).isOne();
    assertThat(site.lines("etc/conf")).hasSize(11);
  }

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
