package dev.tend.linux.watch;

import static dev.tend.api.machine.PathWatches.Scope.CHILDREN;
import static dev.tend.api.machine.PathWatches.Scope.ENTRY;
import static dev.tend.api.machine.PathWatches.Scope.INPUT;
import static dev.tend.api.machine.PathWatches.Scope.TREE;
import static dev.tend.linux.Signals.eventually;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Subscription;
import dev.tend.api.machine.PathWatches.Scope;
import dev.tend.linux.Confined;
import dev.tend.linux.Signals;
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
  private Bench bench;

  @BeforeEach
  void open() {
    bench = new Bench(folder);
  }

  @AfterEach
  void close() {
    bench.close();
  }

  @Test
  void reportsEveryChangeToAnEntry() throws Exception {
    Signals file = bench.watch("file", ENTRY);
    bench.reports(file, () -> Files.createFile(bench.at("file")));
    bench.reports(file, () -> bench.write("file"));
    bench.reports(file, () -> chmod("file"));
    bench.reports(file, () -> move(bench.write("other"), "file"));
    bench.reports(file, () -> Files.delete(bench.at("file")));
  }

  @Test
  void ignoresReadsNeighboursAndAnOpenThatWroteNothing() throws Exception {
    Path path = bench.write("file");
    Signals file = bench.watch("file", ENTRY);
    bench.watch("file", INPUT);
    bench.ignores(file, () -> Files.readString(path));
    bench.ignores(file, () -> Files.newOutputStream(path, WRITE).close());
    bench.ignores(file, () -> bench.write("neighbour"));
  }

  @Test
  void aFoldersEntryIsNotItsChildren() throws Exception {
    bench.write("etc/file");
    Signals etc = bench.watch("etc", ENTRY);
    bench.watch("etc/file", ENTRY);
    bench.ignores(etc, () -> bench.write("etc/file"));
    bench.ignores(etc, () -> bench.write("etc/sub/file"));
    bench.reports(etc, () -> chmod("etc"));
  }

  @Test
  void followsThePathAndNotTheFolderThatWasMovedAway() throws Exception {
    bench.write("a/b/conf");
    Signals conf = bench.watch("a/b/conf", ENTRY);
    bench.reports(conf, () -> move(bench.at("a"), "old"));
    bench.reports(conf, () -> Files.createDirectories(bench.at("a/b")));
    bench.ignores(conf, () -> bench.write("old/b/conf"));
    bench.reports(conf, () -> bench.write("a/b/conf"));
  }

  @Test
  void waitsOutAnAncestorThatIsAFile() throws Exception {
    bench.write("a");
    Signals conf = bench.watch("a/conf", ENTRY);
    bench.ignores(conf, () -> bench.write("a"));
    bench.reports(conf, () -> Files.delete(bench.at("a")));
    bench.reports(conf, () -> bench.write("a/conf"));
  }

  @Test
  void followsAnAncestorLinkThatIsSwapped() throws Exception {
    bench.write("releases/1/conf");
    bench.write("releases/2/conf");
    Files.createDirectory(bench.at("app"));
    link("app/current", "../releases/1");
    Signals conf = bench.watch("app/current/conf", ENTRY);
    bench.reports(conf, () -> bench.write("releases/1/conf"));
    bench.reports(conf, () -> link("app/current", bench.at("releases/2").toString()));
    bench.ignores(conf, () -> bench.write("releases/1/conf"));
    bench.reports(conf, () -> bench.write("releases/2/conf"));
    bench.reports(conf, () -> move(bench.at("releases"), "gone"));
  }

  @Test
  void anEntryThatIsALinkIsNotFollowed() throws Exception {
    link("link", bench.write("target").toString());
    bench.ignores(bench.watch("link", ENTRY), () -> bench.write("target"));
  }

  @Test
  void recoversFromALoopOfLinks() throws Exception {
    link("a", "b");
    link("b", "a");
    bench.write("real/conf");
    Signals conf = bench.watch("a/conf", INPUT);
    bench.reports(conf, () -> link("b", "real"));
    bench.reports(conf, () -> bench.write("real/conf"));
  }

  @Test
  void childrenAreTheirComingAndGoingOnly() throws Exception {
    bench.write("etc/sub/file");
    Signals etc = bench.watch("etc", CHILDREN);
    bench.reports(etc, () -> bench.write("etc/file"));
    bench.ignores(etc, () -> bench.write("etc/file"));
    bench.ignores(etc, () -> bench.write("etc/sub/new"));
    bench.ignores(etc, () -> Files.delete(bench.write("etc/.tend-tmp-1")));
    bench.reports(etc, () -> Files.delete(bench.at("etc/file")));
  }

  @Test
  void aTreeGrowsAndShrinksWithItsFolders() throws Exception {
    Signals tree = bench.watch("tree", TREE);
    bench.reports(tree, () -> bench.write("tree/a/b/file"));
    bench.reports(tree, () -> chmod("tree/a/b/file"));
    bench.write("outside/deep/file");
    bench.reports(tree, () -> move(bench.at("outside"), "tree/a/in"));
    bench.reports(tree, () -> bench.write("tree/a/in/deep/file"));
    bench.ignores(tree, () -> bench.write("tree/a/.tend-tmp-1"));
    bench.reports(tree, () -> move(bench.at("tree/a"), "out"));
    bench.ignores(tree, () -> bench.write("out/in/deep/file"));
  }

  @Test
  void pollsATreeWithAFolderWhoseNameIsNotUtf8() throws Exception {
    Confined.execute("sh", "-c", "mkdir -p \"$0/tree/$(printf 'x\\377')\"", folder.toString());
    Signals tree = bench.watch("tree", TREE);
    assertThat(tree.degradations).singleElement().asString().contains("not UTF-8");
    bench.reports(
        tree, () -> Confined.execute("sh", "-c", "cd \"$0\"/tree/x* && :>f", folder.toString()));
  }

  @Test
  void anInputIsReportedWhenItsWriterClosesIt() throws Exception {
    Signals input = bench.watch("graph", INPUT);
    for (int createdThenOverwritten = 0; createdThenOverwritten < 2; createdThenOverwritten++) {
      List<OutputStream> writer = new ArrayList<>();
      bench.ignores(input, () -> writer.add(Files.newOutputStream(bench.at("graph"))));
      bench.ignores(input, () -> writer.getFirst().write('x'));
      bench.ignores(input, () -> chmod("graph"));
      bench.reports(input, () -> writer.getFirst().close());
    }
    bench.reports(input, () -> move(bench.write("new"), "graph"));
    bench.reports(input, () -> Files.delete(bench.at("graph")));
  }

  @Test
  void anInputThatIsLinkedIntoPlaceIsReportedThoughNobodyClosesIt() throws Exception {
    Path finished = bench.write("finished");
    Signals input = bench.watch("graph", INPUT);
    bench.reports(
        input,
        () -> {
          Files.createLink(bench.at("graph"), finished);
          Files.delete(finished);
        });
  }

  @Test
  void aScanFindsAWriteThroughAnotherHardLinkAndNothingThatAnEventHasReported() throws Exception {
    Path file = bench.write("tree/file");
    Path other = Files.createLink(bench.write("elsewhere/x").resolveSibling("link"), file);
    for (var watched : Map.of("tree/file", ENTRY, "tree", TREE).entrySet()) {
      Signals signals = bench.watch(watched.getKey(), watched.getValue());
      for (int firstScanThenLater = 0; firstScanThenLater < 2; firstScanThenLater++) {
        // File times are coarse, so the write is repeated until its time is after this moment.
        long now = System.currentTimeMillis();
        bench.ignores(
            signals,
            () ->
                Signals.eventually(() ->
                    Files.getLastModifiedTime(Files.writeString(other, "x")).toMillis() > now));
        bench.reports(signals, bench.watches.scan::scan);
        bench.ignores(signals, bench.watches.scan::scan);
      }
      bench.reports(signals, () -> bench.write("tree/file"));
      bench.ignores(signals, bench.watches.scan::scan);
    }
  }

  @Test
  void anInputIsFollowedThroughEveryLink() throws Exception {
    bench.write("v1/graph");
    bench.write("v2/graph");
    link("data", "v1");
    link("graph", "data/graph");
    Signals input = bench.watch("graph", INPUT);
    bench.reports(input, () -> bench.write("v1/graph"));
    bench.reports(input, () -> link("data", "v2"));
    bench.ignores(input, () -> bench.write("v1/graph"));
    bench.reports(input, () -> bench.write("v2/graph"));
    bench.reports(input, () -> link("graph", "v1/graph"));
  }

  @Test
  void filesShareTheirFoldersWatchAndGiveItBack() throws Exception {
    List<Subscription> subscriptions = new ArrayList<>();
    for (int f = 0; f < 100; f++) {
      Path sub = Files.createDirectory(bench.at("f" + f));
      for (int i = 0; i < 100; i++) {
        subscriptions.add(bench.watches.watch(sub.resolve("n" + i), ENTRY, new Signals()));
      }
    }
    subscriptions.add(bench.watches.watch(folder, TREE, new Signals()));
    assertThat(Bench.kernelWatches()).isEqualTo(100 + folder.toRealPath().getNameCount() + 1);

    subscriptions.forEach(Subscription::close);
    subscriptions.forEach(Subscription::close);

    assertThat(Bench.kernelWatches()).isZero();
  }

  @Test
  void anOverflowLosesEveryWatchsEventsButNotTheWatch() throws Exception {
    Semaphore stalled = new Semaphore(0);
    Semaphore resume = new Semaphore(0);
    Signals staller =
        new Signals() {
          @Override
          public void changed() {
            stalled.release();
            resume.acquireUninterruptibly();
          }
        };
    bench.watches.watch(bench.at("stall"), ENTRY, staller);
    Signals conf = bench.watch("a/conf", ENTRY);
    Files.createDirectory(bench.at("stall"));
    stalled.acquire();
    Path limit = Path.of("/proc/sys/fs/inotify/max_queued_events");
    // Two files take turns, because the kernel merges an event with an equal one before it.
    try (OutputStream one = Files.newOutputStream(bench.at("one"));
        OutputStream two = Files.newOutputStream(bench.at("two"))) {
      for (int i = Integer.parseInt(Files.readAllLines(limit).getFirst()); i >= 0; i--) {
        (i % 2 == 0 ? one : two).write('x');
      }
    }
    bench.write("a/conf");
    resume.release();

    eventually(() -> conf.losses.get() == 1 && staller.losses.get() == 1);
    bench.reports(conf, () -> bench.write("a/conf"));
  }

  @Test
  void staysRightThroughRandomMovesAndLinks() throws Exception {
    Random random = new Random(1);
    List<String> names = List.of("a", "b", "a/a", "a/b", "b/a", "b/b", "a/b/a");
    List<Subscription> subscriptions = new ArrayList<>();
    Signals conf = new Signals();
    subscriptions.add(bench.watches.watch(bench.at("a/b/conf"), ENTRY, conf));
    for (String name : names) {
      for (Scope scope : Scope.values()) {
        subscriptions.add(bench.watches.watch(bench.at(name), scope, new Signals()));
      }
    }
    for (int round = 0; round < 40; round++) {
      for (int i = 0; i < 50; i++) {
        Path one = bench.at(names.get(random.nextInt(names.size())));
        Path other = bench.at(names.get(random.nextInt(names.size())));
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
      if (Files.isDirectory(bench.at("a/b"))) {
        bench.reports(conf, () -> Files.writeString(bench.at("a/b/conf"), "text"));
      }
    }
    subscriptions.forEach(Subscription::close);
    assertThat(Bench.kernelWatches()).isZero();
  }

  @Test
  void refusesARelativePathAndAWatchAfterClosing() {
    assertThatThrownBy(() -> bench.watches.watch(Path.of("conf"), ENTRY, new Signals()))
        .hasMessageContaining("must be absolute");
    bench.watches.close();
    assertThatThrownBy(() -> bench.watch("conf", ENTRY)).hasMessageContaining("stopping");
  }

  private void move(Path from, String to) throws IOException {
    Files.move(from, bench.at(to), ATOMIC_MOVE);
  }

  private void link(String name, String target) throws IOException {
    move(Files.createSymbolicLink(bench.at("new-link"), Path.of(target)), name);
  }

  private void chmod(String name) throws IOException {
    Files.setPosixFilePermissions(bench.at(name), PosixFilePermissions.fromString("rwx------"));
  }
}
