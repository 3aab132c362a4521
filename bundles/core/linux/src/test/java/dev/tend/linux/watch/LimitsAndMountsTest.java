package dev.tend.linux.watch;

import static dev.tend.api.machine.PathWatches.Scope.ENTRY;
import static dev.tend.api.machine.PathWatches.Scope.TREE;
import static dev.tend.linux.NamespacedJvm.execute;
import static dev.tend.linux.RecordingSignal.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Subscription;
import dev.tend.linux.NamespacedJvm;
import dev.tend.linux.RecordingSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsAndMountsTest {
  @ParameterizedTest(name = "{0}")
  @ValueSource(
      strings = {
        "pollsWhatExceedsTheWatchLimitUntilItIsRaised",
        "pollsEverythingWhileThereIsNoInstance",
        "followsMountsAndUnmounts",
        "twoPathsToOneFolderShareAWatch"
      })
  void inNamespacesOfItsOwn(String scenario, @TempDir Path folder) throws Exception {
    NamespacedJvm.run(LimitsAndMountsTest.class, scenario, folder);
  }

  static void pollsWhatExceedsTheWatchLimitUntilItIsRaised(Path folder) throws Exception {
    limit("watches", 10);
    try (WatchFixture fixture = new WatchFixture(folder)) {
      List<RecordingSignal> all = new ArrayList<>();
      for (int i = 0; i < 50; i++) {
        fixture.write(i + "/conf");
        all.add(fixture.watch(i + "/conf", ENTRY));
      }
      assertThat(all.stream().flatMap(signals -> signals.degradations.stream()).distinct())
          .singleElement()
          .asString()
          .contains("inotify", "fs.inotify.max_user_watches")
          .doesNotContain("space");
      for (int i = 0; i < 50; i++) {
        Files.writeString(fixture.at(i + "/conf"), "spoiled");
      }
      all.forEach(RecordingSignal::awaitChange);

      limit("watches", 1000);
      eventually(() -> WatchFixture.kernelWatches() > 50 && !isPolling());
      fixture.reports(all.getLast(), () -> fixture.write("49/conf"));
    }
  }

  static void pollsEverythingWhileThereIsNoInstance(Path folder) throws Exception {
    limit("instances", 0);
    try (WatchFixture fixture = new WatchFixture(folder)) {
      RecordingSignal conf = fixture.watch("a/b/conf", ENTRY);
      RecordingSignal tree = fixture.watch("a", TREE);
      assertThat(conf.degradations).singleElement().asString().contains("max_user_instances");
      Files.createDirectories(fixture.at("a/b"));
      conf.awaitChange();
      fixture.reports(tree, () -> fixture.write("a/b/c/file"));
      fixture.ignores(conf, () -> fixture.write("a/b/neighbour"));

      limit("instances", 1);
      eventually(() -> !isPolling());
      fixture.reports(conf, () -> fixture.write("a/b/conf"));
    }
  }

  static void followsMountsAndUnmounts(Path folder) throws Exception {
    try (WatchFixture fixture = new WatchFixture(folder)) {
      String point = fixture.write("my disk/conf").getParent().toString();
      RecordingSignal conf = fixture.watch("my disk/conf", ENTRY);
      RecordingSignal disk = fixture.watch("my disk", ENTRY);
      fixture.reports(conf, () -> execute("mount", "-t", "tmpfs", "none", point));
      fixture.reports(conf, () -> fixture.write("my disk/conf"));
      fixture.reports(disk, () -> execute("chmod", "700", point));
      fixture.reports(conf, () -> execute("umount", "--lazy", point));
      fixture.reports(conf, () -> fixture.write("my disk/conf"));

      String source = fixture.write("source").toString();
      fixture.reports(conf, () -> execute("mount", "--bind", source, point + "/conf"));
      fixture.reports(conf, () -> fixture.write("source"));
    }
  }

  static void twoPathsToOneFolderShareAWatch(Path folder) throws Exception {
    try (WatchFixture fixture = new WatchFixture(folder)) {
      Path one = fixture.write("one/conf");
      Path two = fixture.write("two/conf");
      execute("mount", "--bind", one.getParent().toString(), two.getParent().toString());
      Subscription first = fixture.watches.watch(one, ENTRY, new RecordingSignal());
      long before = WatchFixture.kernelWatches();
      RecordingSignal second = fixture.watch("two/conf", ENTRY);
      assertThat(WatchFixture.kernelWatches()).isEqualTo(before);

      first.close();

      fixture.reports(second, () -> fixture.write("one/conf"));
    }
  }

  /** The files under /proc/sys/user belong to the caller's user namespace. */
  private static void limit(String what, int count) throws IOException {
    assertThat(Files.readString(Path.of("/proc/self/uid_map")).strip()).endsWith(" 1");
    Files.writeString(Path.of("/proc/sys/user/max_inotify_" + what), count + "\n");
  }

  private static boolean isPolling() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("tend-poll"));
  }
}
