package dev.tend.linux.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Subscription;
import dev.tend.api.machine.PathWatches.Scope;
import dev.tend.linux.RecordingSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Watches in a folder, and a way to tell that they stayed quiet without sleeping. */
final class WatchFixture implements AutoCloseable {
  final InotifyWatches watches = new InotifyWatches();
  private final Path folder;
  private int barriers;

  interface Step {
    void run() throws Exception;
  }

  WatchFixture(Path folder) {
    this.folder = folder;
  }

  Path at(String name) {
    return folder.resolve(name);
  }

  Path write(String name) throws IOException {
    Files.createDirectories(at(name).getParent());
    return Files.writeString(at(name), "text");
  }

  RecordingSignal watch(String name, Scope scope) throws IOException {
    RecordingSignal signals = new RecordingSignal();
    watches.watch(at(name), scope, signals);
    return signals;
  }

  void reports(RecordingSignal signals, Step step) throws Exception {
    settle();
    signals.changes.set(0);
    step.run();
    signals.awaitChange();
    settle();
  }

  void ignores(RecordingSignal signals, Step step) throws Exception {
    settle();
    signals.changes.set(0);
    step.run();
    settle();
    assertThat(signals.changes).hasValue(0);
  }

  /** Events keep their order, so when a new one has been reported, all earlier ones have. */
  void settle() throws IOException {
    Path barrier = at("barrier" + barriers++);
    RecordingSignal signals = new RecordingSignal();
    try (Subscription _ = watches.watch(barrier, Scope.ENTRY, signals)) {
      Files.createDirectory(barrier);
      signals.awaitChange();
    }
  }

  /** How many watches the kernel holds for this process. */
  static long kernelWatches() throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fdinfo"))) {
      return descriptors
          .flatMap(info -> linesOf(info).stream())
          .filter(line -> line.startsWith("inotify wd:"))
          .count();
    }
  }

  private static List<String> linesOf(Path info) {
    try {
      return Files.readAllLines(info);
    } catch (IOException closedMeanwhile) {
      return List.of();
    }
  }

  @Override
  public void close() {
    watches.close();
    RecordingSignal.eventually(() -> kernelWatches() == 0);
  }
}
