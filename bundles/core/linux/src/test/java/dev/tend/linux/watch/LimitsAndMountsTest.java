package dev.tend.linux.watch;

import static dev.tend.api.machine.PathWatches.Scope.ENTRY;
import static dev.tend.api.machine.PathWatches.Scope.TREE;
import static dev.tend.linux.Confined.execute;
import static dev.tend.linux.Signals.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Subscription;
import dev.tend.linux.Confined;
import dev.tend.linux.Signals;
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
    Confined.run(LimitsAndMountsTest.class, scenario, folder);
  }

  static void pollsWhatExceedsTheWatchLimitUntilItIsRaised(Path folder) throws Exception {
    limit("watches", 10);
    try (Bench bench = new Bench(folder)) {
      List<Signals> all = new ArrayList<>();
      for (int i = 0; i < 50; i++) {
        bench.write(i + "/conf");
        all.add(bench.watch(i + "/conf", ENTRY));
      }
      assertThat(all.stream().flatMap(signals -> signals.degradations.stream()).distinct())
          .singleElement()
          .asString()
          .contains("inotify", "fs.inotify.max_user_watches")
          .doesNotContain("space");
      for (int i = 0; i < 50; i++) {
        Files.writeString(bench.at(i + "/conf"), "spoiled");
      }
      all.forEach(Signals::awaitChange);

      limit("watches", 1000);
      eventually(() -> Bench.kernelWatches() > 50 && !isPolling());
      bench.reports(all.getLast(), () -> bench.write("49/conf"));
    }
  }

  static void pollsEverythingWhileThereIsNoInstance(Path folder) throws Exception {
    limit("instances", 0);
    try (Bench bench = new Bench(folder)) {
      Signals conf = bench.watch("a/b/conf", ENTRY);
      Signals tree = bench.watch("a", TREE);
      assertThat(conf.degradations).singleElement().asString().contains("max_user_instances");
      Files.createDirectories(bench.at("a/b"));
      conf.awaitChange();
      bench.reports(tree, () -> bench.write("a/b/c/file"));
      bench.ignores(conf, () -> bench.write("a/b/neighbour"));

      limit("instances", 1);
      eventually(() -> !isPolling());
      bench.reports(conf, () -> bench.write("a/b/conf"));
    }
  }

  static void followsMountsAndUnmounts(Path folder) throws Exception {
    try (Bench bench = new Bench(folder)) {
      String point = bench.write("my disk/conf").getParent().toString();
      Signals conf = bench.watch("my disk/conf", ENTRY);
      Signals disk = bench.watch("my disk", ENTRY);
      bench.reports(conf, () -> execute("mount", "-t", "tmpfs", "none", point));
      bench.reports(conf, () -> bench.write("my disk/conf"));
      bench.reports(disk, () -> execute("chmod", "700", point));
      bench.reports(conf, () -> execute("umount", "--lazy", point));
      bench.reports(conf, () -> bench.write("my disk/conf"));

      String source = bench.write("source").toString();
      bench.reports(conf, () -> execute("mount", "--bind", source, point + "/conf"));
      bench.reports(conf, () -> bench.write("source"));
    }
  }

  static void twoPathsToOneFolderShareAWatch(Path folder) throws Exception {
    try (Bench bench = new Bench(folder)) {
      Path one = bench.write("one/conf");
      Path two = bench.write("two/conf");
      execute("mount", "--bind", one.getParent().toString(), two.getParent().toString());
      Subscription first = bench.watches.watch(one, ENTRY, new Signals());
      long before = Bench.kernelWatches();
      Signals second = bench.watch("two/conf", ENTRY);
      assertThat(Bench.kernelWatches()).isEqualTo(before);

      first.close();

      bench.reports(second, () -> bench.write("one/conf"));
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
