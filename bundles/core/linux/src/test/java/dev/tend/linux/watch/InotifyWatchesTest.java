package dev.tend.linux.watch;

import static dev.tend.api.machine.PathWatches.Scope.CHILDREN;
import static dev.tend.api.machine.PathWatches.Scope.ENTRY;
import static dev.tend.api.machine.PathWatches.Scope.INPUT;
import static dev.tend.api.machine.PathWatches.Scope.TREE;
import static dev.tend.linux.RecordingSignal.eventually;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Subscription;
import dev.tend.api.machine.PathWatches.Scope;
import dev.tend.linux.NamespacedJvm;
import dev.tend.linux.RecordingSignal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InotifyWatchesTest {
  @TempDir Path folder;
  private WatchFixture fixture;

  @BeforeEach
  void open() {
    fixture = new WatchFixture(folder);
  }

  @AfterEach
  void close() {
    fixture.close();
  }

  @Test
  void reportsEveryChangeToAnEntry() throws Exception {
    RecordingSignal file = fixture.watch("file", ENTRY);
    fixture.reports(file, () -> Files.createFile(fixture.at("file")));
    fixture.reports(file, () -> fixture.write("file"));
    fixture.reports(file, () -> chmod("file"));
    fixture.reports(file, () -> move(fixture.write("other"), "file"));
    fixture.reports(file, () -> Files.delete(fixture.at("file")));
  }

  @Test
  void ignoresReadsNeighboursAndAnOpenThatWroteNothing() throws Exception {
    Path path = fixture.write("file");
    RecordingSignal file = fixture.watch("file", ENTRY);
    fixture.watch("file", INPUT);
    fixture.ignores(file, () -> Files.readString(path));
    fixture.ignores(file, () -> Files.newOutputStream(path, WRITE).close());
    fixture.ignores(file, () -> fixture.write("neighbour"));
  }

  @Test
  void aFoldersEntryIsNotItsChildren() throws Exception {
    fixture.write("etc/file");
    RecordingSignal etc = fixture.watch("etc", ENTRY);
    fixture.watch("etc/file", ENTRY);
    fixture.ignores(etc, () -> fixture.write("etc/file"));
    fixture.ignores(etc, () -> fixture.write("etc/sub/file"));
    fixture.reports(etc, () -> chmod("etc"));
  }

  @Test
  void followsThePathAndNotTheFolderThatWasMovedAway() throws Exception {
    fixture.write("a/b/conf");
    RecordingSignal conf = fixture.watch("a/b/conf", ENTRY);
    fixture.reports(conf, () -> move(fixture.at("a"), "old"));
    fixture.reports(conf, () -> Files.createDirectories(fixture.at("a/b")));
    fixture.ignores(conf, () -> fixture.write("old/b/conf"));
    fixture.reports(conf, () -> fixture.write("a/b/conf"));
  }

  @Test
  void waitsOutAnAncestorThatIsAFile() throws Exception {
    fixture.write("a");
    RecordingSignal conf = fixture.watch("a/conf", ENTRY);
    fixture.ignores(conf, () -> fixture.write("a"));
    fixture.reports(conf, () -> Files.delete(fixture.at("a")));
    fixture.reports(conf, () -> fixture.write("a/conf"));
  }

  @Test
  void followsAnAncestorLinkThatIsSwapped() throws Exception {
    fixture.write("releases/1/conf");
    fixture.write("releases/2/conf");
    Files.createDirectory(fixture.at("app"));
    link("app/current", "../releases/1");
    RecordingSignal conf = fixture.watch("app/current/conf", ENTRY);
    fixture.reports(conf, () -> fixture.write("releases/1/conf"));
    fixture.reports(conf, () -> link("app/current", fixture.at("releases/2").toString()));
    fixture.ignores(conf, () -> fixture.write("releases/1/conf"));
    fixture.reports(conf, () -> fixture.write("releases/2/conf"));
    fixture.reports(conf, () -> move(fixture.at("releases"), "gone"));
  }

  @Test
  void anEntryThatIsALinkIsNotFollowed() throws Exception {
    link("link", fixture.write("target").toString());
    fixture.ignores(fixture.watch("link", ENTRY), () -> fixture.write("target"));
  }

  @Test
  void recoversFromALoopOfLinks() throws Exception {
    link("a", "b");
    link("b", "a");
    fixture.write("real/conf");
    RecordingSignal conf = fixture.watch("a/conf", INPUT);
    fixture.reports(conf, () -> link("b", "real"));
    fixture.reports(conf, () -> fixture.write("real/conf"));
  }

  @Test
  void childrenAreTheirComingAndGoingOnly() throws Exception {
    fixture.write("etc/sub/file");
    RecordingSignal etc = fixture.watch("etc", CHILDREN);
    fixture.reports(etc, () -> fixture.write("etc/file"));
    fixture.ignores(etc, () -> fixture.write("etc/file"));
    fixture.ignores(etc, () -> fixture.write("etc/sub/new"));
    fixture.ignores(etc, () -> Files.delete(fixture.write("etc/.tend-tmp-1")));
    fixture.reports(etc, () -> Files.delete(fixture.at("etc/file")));
  }

  @Test
  void aTreeGrowsAndShrinksWithItsFolders() throws Exception {
    RecordingSignal tree = fixture.watch("tree", TREE);
    fixture.reports(tree, () -> fixture.write("tree/a/b/file"));
    fixture.reports(tree, () -> chmod("tree/a/b/file"));
    fixture.write("outside/deep/file");
    fixture.reports(tree, () -> move(fixture.at("outside"), "tree/a/in"));
    fixture.reports(tree, () -> fixture.write("tree/a/in/deep/file"));
    fixture.ignores(tree, () -> fixture.write("tree/a/.tend-tmp-1"));
    fixture.reports(tree, () -> move(fixture.at("tree/a"), "out"));
    fixture.ignores(tree, () -> fixture.write("out/in/deep/file"));
  }

  @Test
  void pollsATreeWithAFolderWhoseNameIsNotUtf8() throws Exception {
    NamespacedJvm.execute("sh", "-c", "mkdir -p \"$0/tree/$(printf 'x\\377')\"", folder.toString());
    RecordingSignal tree = fixture.watch("tree", TREE);
    assertThat(tree.degradations).singleElement().asString().contains("not UTF-8");
    fixture.reports(
        tree,
        () -> NamespacedJvm.execute("sh", "-c", "cd \"$0\"/tree/x* && :>f", folder.toString()));
  }

  @Test
  void anInputIsReportedWhenItsWriterClosesIt() throws Exception {
    RecordingSignal input = fixture.watch("graph", INPUT);
    for (int createdThenOverwritten = 0; createdThenOverwritten < 2; createdThenOverwritten++) {
      List<OutputStream> writer = new ArrayList<>();
      fixture.ignores(input, () -> writer.add(Files.newOutputStream(fixture.at("graph"))));
      fixture.ignores(input, () -> writer.getFirst().write('x'));
      fixture.ignores(input, () -> chmod("graph"));
      fixture.reports(input, () -> writer.getFirst().close());
    }
    fixture.reports(input, () -> move(fixture.write("new"), "graph"));
    fixture.reports(input, () -> Files.delete(fixture.at("graph")));
  }

  @Test
  void anInputThatIsLinkedIntoPlaceIsReportedThoughNobodyClosesIt() throws Exception {
    Path finished = fixture.write("finished");
    RecordingSignal input = fixture.watch("graph", INPUT);
    fixture.reports(
        input,
        () -> {
          Files.createLink(fixture.at("graph"), finished);
          Files.delete(finished);
        });
  }

  @Test
  void aScanFindsAWriteThroughAnotherHardLinkAndNothingThatAnEventHasReported() throws Exception {
    Path file = fixture.write("tree/file");
    Path other = Files.createLink(fixture.write("elsewhere/x").resolveSibling("link"), file);
    for (var watched : Map.of("tree/file", ENTRY, "tree", TREE).entrySet()) {
      RecordingSignal signals = fixture.watch(watched.getKey(), watched.getValue());
      for (int firstScanThenLater = 0; firstScanThenLater < 2; firstScanThenLater++) {
        // File times are coarse, so the write is repeated until its time is after this moment.
        long now = System.currentTimeMillis();
        fixture.ignores(
            signals,
            () ->
                RecordingSignal.eventually(() ->
                    Files.getLastModifiedTime(Files.writeString(other, "x")).toMillis() > now));
        fixture.reports(signals, fixture.watches.scan::scan);
        fixture.ignores(signals, fixture.watches.scan::scan);
      }
      fixture.reports(signals, () -> fixture.write("tree/file"));
      fixture.ignores(signals, fixture.watches.scan::scan);
    }
  }

  @Test
  void anInputIsFollowedThroughEveryLink() throws Exception {
    fixture.write("v1/graph");
    fixture.write("v2/graph");
    link("data", "v1");
    link("graph", "data/graph");
    RecordingSignal input = fixture.watch("graph", INPUT);
    fixture.reports(input, () -> fixture.write("v1/graph"));
    fixture.reports(input, () -> link("data", "v2"));
    fixture.ignores(input, () -> fixture.write("v1/graph"));
    fixture.reports(input, () -> fixture.write("v2/graph"));
    fixture.reports(input, () -> link("graph", "v1/graph"));
  }

  @Test
  void filesShareTheirFoldersWatchAndGiveItBack() throws Exception {
    List<Subscription> subscriptions = new ArrayList<>();
    for (int f = 0; f < 100; f++) {
      Path sub = Files.createDirectory(fixture.at("f" + f));
      for (int i = 0; i < 100; i++) {
        subscriptions.add(
            fixture.watches.watch(sub.resolve("n" + i), ENTRY, new RecordingSignal()));
      }
    }
    subscriptions.add(fixture.watches.watch(folder, TREE, new RecordingSignal()));
    assertThat(WatchFixture.kernelWatches())
        .isEqualTo(100 + folder.toRealPath().getNameCount() + 1);

    subscriptions.forEach(Subscription::close);
    subscriptions.forEach(Subscription::close);

    assertThat(WatchFixture.kernelWatches()).isZero();
  }

  @Test
  void anOverflowLosesEveryWatchsEventsButNotTheWatch() throws Exception {
    Semaphore stalled = new Semaphore(0);
    Semaphore resume = new Semaphore(0);
    RecordingSignal staller =
        new RecordingSignal() {
          @Override
          public void changed() {
            stalled.release();
            resume.acquireUninterruptibly();
          }
        };
    fixture.watches.watch(fixture.at("stall"), ENTRY, staller);
    RecordingSignal conf = fixture.watch("a/conf", ENTRY);
    Files.createDirectory(fixture.at("stall"));
    stalled.acquire();
    Path limit = Path.of("/proc/sys/fs/inotify/max_queued_events");
    // Two files take turns, because the kernel merges an event with an equal one before it.
    try (OutputStream one = Files.newOutputStream(fixture.at("one"));
        OutputStream two = Files.newOutputStream(fixture.at("two"))) {
      for (int i = Integer.parseInt(Files.readAllLines(limit).getFirst()); i >= 0; i--) {
        (i % 2 == 0 ? one : two).write('x');
      }
    }
    fixture.write("a/conf");
    resume.release();

    eventually(() -> conf.losses.get() == 1 && staller.losses.get() == 1);
    fixture.reports(conf, () -> fixture.write("a/conf"));
  }

  @Test
  void staysRightThroughRandomMovesAndLinks() throws Exception {
    Random random = new Random(1);
    List<String> names = List.of("a", "b", "a/a", "a/b", "b/a", "b/b", "a/b/a");
    List<Subscription> subscriptions = new ArrayList<>();
    RecordingSignal conf = new RecordingSignal();
    subscriptions.add(fixture.watches.watch(fixture.at("a/b/conf"), ENTRY, conf));
    for (String name : names) {
      for (Scope scope : Scope.values()) {
        subscriptions.add(fixture.watches.watch(fixture.at(name), scope, new RecordingSignal()));
      }
    }
    for (int round = 0; round < 40; round++) {
      for (int i = 0; i < 50; i++) {
        Path one = fixture.at(names.get(random.nextInt(names.size())));
        Path other = fixture.at(names.get(random.nextInt(names.size())));
        try {
          switch (random.nextInt(5)) {
            case 0, 1 -> Files.createDirectory(one);
            case 2 -> Files.move(one, other, ATOMIC_MOVE);
            case 3 -> Files.createSymbolicLink(one, other);
            default -> move(one, "trash" + round + "-" + i);
          }
        } catch (IOException impossibleJustNow) {
          // The next step may fare better.
        }
      }
      if (Files.isDirectory(fixture.at("a/b"))) {
        fixture.reports(conf, () -> Files.writeString(fixture.at("a/b/conf"), "text"));
      }
    }
    subscriptions.forEach(Subscription::close);
    assertThat(WatchFixture.kernelWatches()).isZero();
  }

  @Test
  void refusesARelativePathAndAWatchAfterClosing() {
    assertThatThrownBy(() -> fixture.watches.watch(Path.of("conf"), ENTRY, new RecordingSignal()))
        .hasMessageContaining("must be absolute");
    fixture.watches.close();
    assertThatThrownBy(() -> fixture.watch("conf", ENTRY)).hasMessageContaining("stopping");
  }

  private void move(Path from, String to) throws IOException {
    Files.move(from, fixture.at(to), ATOMIC_MOVE);
  }

  private void link(String name, String target) throws IOException {
    move(Files.createSymbolicLink(fixture.at("new-link"), Path.of(target)), name);
  }

  private void chmod(String name) throws IOException {
    Files.setPosixFilePermissions(fixture.at(name), PosixFilePermissions.fromString("rwx------"));
  }
}
