package dev.tend.linux.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.PathWatches.Scope;
import dev.tend.linux.LinuxMachine;
import dev.tend.linux.NamespacedJvm;
import dev.tend.linux.RecordingSignal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriterDetectorTest {
  private final Disk disk = new LinuxDisk();
  @TempDir Path folder;

  private static Optional<String> reason(Disk disk, Path file) throws IOException {
    try (Entry entry = disk.follow(file).orElseThrow()) {
      return disk.beingWritten(entry);
    }
  }

  @Test
  void aFileIsBeingWrittenUntilItsWriterClosesItByWhicheverName() throws Exception {
    Path file = Files.writeString(folder.resolve("f"), "old");
    try (InputStream _ = Files.newInputStream(file)) {
      assertThat(reason(disk, file)).isEmpty();
    }
    Path other = Files.createLink(folder.resolve("other"), file);
    try (OutputStream _ = Files.newOutputStream(other)) {
      assertThat(reason(disk, file).orElseThrow()).startsWith(file + " is being written");
      assertThat(reason(disk, folder)).isEmpty();
    }
    RecordingSignal.eventually(() -> reason(disk, file).isEmpty());
  }

  @Test
  void aWriterThatHasStalledIsNamed() throws Exception {
    Path file = folder.resolve("f");
    String writer = "(process " + ProcessHandle.current().pid() + ")";
    try (OutputStream _ = Files.newOutputStream(file)) {
      RecordingSignal.eventually(() -> reason(disk, file).orElseThrow().endsWith(writer));
    }
  }

  @Test
  void aFileThatWasRewrittenSinceItWasFoundCountsAndOneThatWasReplacedDoesNot() throws Exception {
    Path file = Files.writeString(folder.resolve("f"), "old");
    try (Entry entry = disk.follow(file).orElseThrow()) {
      Files.writeString(file, "longer");
      assertThat(disk.beingWritten(entry)).isPresent();
    }
    try (Entry entry = disk.follow(file).orElseThrow()) {
      Files.move(Files.writeString(folder.resolve("g"), "x"), file, StandardCopyOption.ATOMIC_MOVE);
      RecordingSignal.eventually(() -> disk.beingWritten(entry).isEmpty());
    }
  }

  @Test
  void writersThatBreakTheLeaseDoNotEndTheProcess() throws Exception {
    Path file = Files.writeString(folder.resolve("f"), "x");
    FutureTask<Boolean> writers =
        new FutureTask<>(() -> {
          for (int i = 0; i < 50_000; i++) {
            Files.newOutputStream(file, StandardOpenOption.APPEND).close();
          }
          return true;
        });
    Thread.ofPlatform().start(writers);
    try (PinnedEntry entry = (PinnedEntry) disk.follow(file).orElseThrow()) {
      while (!writers.isDone()) {
        assertThat(ReadLease.probe(entry.descriptor())).isNotEqualTo(ReadLease.Result.UNKNOWN);
      }
    }
    assertThat(writers.get()).isTrue();
  }

  @Test
  @Tag("root")
  void withoutALeaseWritersAreKnownFromProcAndFromWatches() throws Exception {
    Path file = Files.writeString(folder.resolve("f"), "old");
    Files.setAttribute(file, "unix:mode", 0666);
    Files.setAttribute(file, "unix:uid", 4001);
    NamespacedJvm.run(WriterDetectorTest.class, "withoutALease", folder);
  }

  static void withoutALease(Path folder) throws Exception {
    Path file = folder.resolve("f");
    try (LinuxMachine machine = new LinuxMachine()) {
      try (PinnedEntry entry = (PinnedEntry) machine.disk().follow(file).orElseThrow()) {
        assertThat(ReadLease.probe(entry.descriptor())).isEqualTo(ReadLease.Result.UNKNOWN);
      }
      try (OutputStream _ = Files.newOutputStream(file)) {
        assertThat(reason(machine.disk(), file)).isPresent();
      }
      assertThat(reason(machine.disk(), file)).isEmpty();

      RecordingSignal signals = new RecordingSignal();
      var _ = machine.pathWatches().watch(file, Scope.INPUT, signals);
      Files.writeString(file, "whole");
      signals.awaitChange();
      signals.writings.set(0);
      // To a watch this looks like a writer whom /proc does not show: a write, and no close.
      NamespacedJvm.execute("perl", "-e", "truncate $ARGV[0], 1 or die", file.toString());
      RecordingSignal.eventually(() -> signals.writings.get() > 0);
      assertThat(reason(machine.disk(), file)).isPresent();
      Files.writeString(file, "whole");
      RecordingSignal.eventually(() -> reason(machine.disk(), file).isEmpty());
    }
  }
}
