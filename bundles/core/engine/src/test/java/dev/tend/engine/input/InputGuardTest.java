package dev.tend.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tend.api.Signal;
import dev.tend.api.machine.PathWatches.Scope;
import dev.tend.linux.LinuxMachine;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class InputGuardTest {
  @AutoClose private final LinuxMachine machine = new LinuxMachine();
  private final AtomicInteger loads = new AtomicInteger();
  private final Path folder;
  private final Path graph;
  private final Path part;
  private InputGuard guard;

  InputGuardTest(@TempDir Path folder) throws IOException {
    this.folder = folder.toRealPath();
    graph = Files.writeString(this.folder.resolve("graph"), "g1");
    part = Files.writeString(this.folder.resolve("part"), "p1");
    guard = guard(Optional.empty());
  }

  private InputGuard guard(Optional<Duration> limit) {
    return new InputGuard(machine, List.of(graph.toString()), limit, _ -> {});
  }

  private String read(Path file) throws IOException {
    return new String(guard.read(file, 100), UTF_8);
  }

  private String both() throws IOException {
    loads.incrementAndGet();
    return read(graph) + read(part);
  }

  private Future<String> start(InputGuard.Load<String, IOException> load) {
    FutureTask<String> task = new FutureTask<>(() -> guard.load(load));
    Thread.ofPlatform().daemon().start(task);
    return task;
  }

  private void awaitWaitingFor(Path file) {
    await().until(() -> guard.waitingFor().orElse("").contains(file + " is being written"));
  }

  @Test
  void theFirstLoadWaitsForAWriterThatWasThereBefore() throws Exception {
    Future<String> load;
    try (OutputStream writer = Files.newOutputStream(part)) {
      writer.write('p');
      load = start(this::both);
      awaitWaitingFor(part);
      writer.write('2');
    }
    assertThat(load.get()).isEqualTo("g1p2");
    assertThat(guard.waitingFor()).isEmpty();
    assertThat(guard.inputs()).containsExactlyInAnyOrder(graph, part);
  }

  @Test
  void aGapiThatOnlyWatchesItsInputIsNotAskedWhileThatIsOpen() throws Exception {
    var _ = guard.watch(part, Scope.INPUT, Signal.of(guard::signal));
    Future<String> load;
    try (OutputStream writer = Files.newOutputStream(part)) {
      load = start(() -> loads.incrementAndGet() + Files.readString(part));
      awaitWaitingFor(part);
      writer.write('x');
    }
    assertThat(load.get()).isEqualTo("1x");
  }

  @Test
  void aLoadThatSawOldAndNewFilesIsDiscardedEvenIfItFailed() throws Exception {
    String result =
        guard.load(() -> {
          String first = read(graph);
          int turn = loads.incrementAndGet();
          if (turn < 3) {
            Files.writeString(graph, "g".repeat(turn + 2));
            Files.writeString(part, "p".repeat(turn + 2));
          }
          if (turn == 1) {
            throw new IOException("the two do not fit");
          }
          return first + read(part);
        });
    assertThat(result).isEqualTo("ggggpppp");
  }

  @Test
  void aFileThatComesBackUnderAnotherNameDuringTheLoadIsNotLeftOut() throws Exception {
    guard.load(this::both);
    Files.delete(part);
    Path renamed = folder.resolve("renamed");
    String result =
        guard.load(() -> {
          guard.signal();
          if (Files.exists(renamed)) {
            return read(graph) + read(renamed);
          }
          Files.writeString(renamed, "p2");
          return read(graph);
        });
    assertThat(result).isEqualTo("g1p2");
  }

  @Test
  void aFileThatAnEditorHadMovedAwayDuringTheLoadIsNotLeftOut() throws Exception {
    guard.load(this::both);
    Path away = Files.move(part, folder.resolve("part~"));
    String result =
        guard.load(() -> {
          if (Files.exists(part)) {
            return both();
          }
          Files.move(away, folder.resolve("part"));
          Files.writeString(part, "p22");
          return read(graph);
        });
    assertThat(result).isEqualTo("g1p22");
  }

  @Test
  void aProgramThatNeverClosesItsFileHoldsUpNothingUntilItWrites() throws Exception {
    guard = guard(Optional.of(Duration.ZERO));
    guard.load(this::both);
    try (OutputStream holder = Files.newOutputStream(part, StandardOpenOption.APPEND)) {
      assertThat(guard.load(this::both)).isEqualTo("g1p1");
      holder.write('x');
      assertThatThrownBy(() -> guard.load(this::both))
          .hasMessageContainingAll("gave up waiting", part + " is being written");
    }
  }

  @Test
  void aGraphThatNoLongerNeedsTheOpenFileLoads() throws Exception {
    try (OutputStream _ = Files.newOutputStream(part)) {
      Future<String> load = start(() -> read(graph).equals("g1") ? both() : read(graph));
      awaitWaitingFor(part);
      Files.writeString(graph, "alone");
      guard.signal();
      assertThat(load.get()).isEqualTo("alone");
    }
  }

  @Test
  void aLoadWaitsWhileGitHasItsLockOpenButNotForOneThatIsLeftOver() throws Exception {
    Path lock = Files.createDirectory(folder.resolve("repository")).resolve("index.lock");
    Files.writeString(folder.resolve(".git"), "gitdir: repository\n");
    Future<String> load;
    try (OutputStream _ = Files.newOutputStream(lock)) {
      Files.writeString(graph, "g2");
      load = start(this::both);
      awaitWaitingFor(lock);
      Files.writeString(part, "p2");
    }
    assertThat(load.get()).isEqualTo("g2p2");
  }

  @Test
  void aWatchedInputThatEveryUserCanWriteToIsRefusedUnread() throws Exception {
    var _ = guard.watch(part, Scope.INPUT, Signal.of(guard::signal));
    Files.setAttribute(part, "unix:mode", 0666);
    assertThatThrownBy(() -> guard.load(this::both)).hasMessageContaining("chmod o-w " + part);
    assertThat(loads).hasValue(0);
  }

  @Test
  @Tag("root")
  void theGraphsOwnerMayMakeLinksButAStrangerMayNotTakeItsPlace() throws Exception {
    Files.setAttribute(folder, "unix:mode", 01777);
    Path link = Files.createSymbolicLink(folder.resolve("link"), part);
    Files.setAttribute(graph, "unix:uid", 4001);
    Files.setAttribute(link, "unix:uid", 4001, LinkOption.NOFOLLOW_LINKS);
    assertThat(guard.load(() -> read(link))).isEqualTo("p1");

    Files.setAttribute(link, "unix:uid", 4002, LinkOption.NOFOLLOW_LINKS);
    assertThatThrownBy(() -> guard.load(() -> read(link))).hasMessageContaining("planted");
    Files.setAttribute(graph, "unix:uid", 4002);
    assertThatThrownBy(() -> guard.load(this::both)).hasMessageContaining("another user made");
  }
}
