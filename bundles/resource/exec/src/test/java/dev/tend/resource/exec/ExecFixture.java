package dev.tend.resource.exec;

import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.linux.KindDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An exec that runs in a folder of its own, and by default adds a line to a log there. */
@Timeout(120)
abstract class ExecFixture {
  @TempDir Path folder;
  ExecSpecBuilder fields;
  KindDriver<ExecSpec> driver;

  @BeforeEach
  void open() {
    fields = new ExecSpecBuilder(folder);
    driver = new KindDriver<>(new ExecKind(), folder);
  }

  @AfterEach
  void close() {
    driver.close();
  }

  Change apply(Cause cause) throws Exception {
    return driver.apply(fields.spec(), cause);
  }

  void expectInOrder(Cause... causes) throws Exception {
    driver.expectInOrder(fields.spec(), causes);
  }

  int runs() throws IOException {
    Path log = folder.resolve("log");
    return Files.exists(log) ? Files.readAllLines(log).size() : 0;
  }

  String output(String name) {
    return driver.published(name).orElseThrow().lossyText();
  }

  /** Whether the process whose id is in the file {@code pid} runs. A zombie does not. */
  boolean childRuns() throws IOException {
    Path stat = Path.of("/proc", Files.readString(folder.resolve("pid")).strip(), "stat");
    try {
      return !Files.readString(stat).matches("(?s).*\\) [ZX] .*");
    } catch (IOException gone) {
      return false;
    }
  }
}
