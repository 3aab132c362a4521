package dev.tend.resource.line;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Many resources that edit one file. */
@Timeout(120)
class ManyEditsTest {
  private final Path conf;
  private final Path prefix;

  ManyEditsTest(@TempDir Path folder) throws IOException {
    conf = Files.createDirectory(folder.resolve("etc")).resolve("conf");
    prefix = folder.resolve("prefix");
  }

  @Test
  void noLineThatAnotherProgramAppendsIsLostAndTheEditsShareTheirBackup() throws Exception {
    String large = "#".repeat(200_000);
    Files.writeString(conf, large + "\n");
    AtomicBoolean applied = new AtomicBoolean();
    FutureTask<List<String>> appender =
        new FutureTask<>(() -> {
          List<String> written = new ArrayList<>();
          while (!applied.get()) {
            written.add("theirs " + written.size());
            Files.writeString(conf, written.getLast() + "\n", StandardOpenOption.APPEND);
            // The pace of the other program; nothing waits for this.
            Thread.sleep(Duration.ofMillis(2));
          }
          return written;
        });
    Thread.ofPlatform().start(appender);

    try {
      new LineEngineDriver(prefix).applyMany(conf, 200);
    } finally {
      applied.set(true);
    }

    List<String> all = new ArrayList<>(appender.get());
    all.add(large);
    IntStream.range(0, 200).forEach(n -> all.add("ours " + n));
    assertThat(Files.readAllLines(conf)).containsExactlyInAnyOrderElementsOf(all);
    // A copy for each edit would take 40 MB.
    assertThat(Files.size(prefix.resolve("history.db"))).isLessThan(10_000_000);
  }

  @Test
  void editsThatAreReadyTogetherReplaceTheFileOnce() throws Exception {
    Files.writeString(conf, "first\n");
    int replacements = 0;

    try (WatchService watch = conf.getFileSystem().newWatchService()) {
      conf.getParent().register(watch, StandardWatchEventKinds.ENTRY_CREATE);
      new LineEngineDriver(prefix).applyMany(conf, 10);
      Files.createFile(conf.resolveSibling("end"));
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
    assertThat(Files.readAllLines(conf)).hasSize(11);
  }
}
