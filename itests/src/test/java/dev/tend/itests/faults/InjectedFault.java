package dev.tend.itests.faults;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** The faults that a test injects. Each leaves one running, which must then recover by itself. */
enum InjectedFault {
  KILLED_AMID_WRITES_AND_REMOVALS,
  KILLED_AMID_A_REDEPLOY,
  FULL_DISK,
  READ_ONLY_FILE_SYSTEM,
  NO_WATCHES_LEFT,
  CLOCK_JUMPS,
  ETCD_STOPPED,
  ETCD_CUT_OFF_AND_COMPACTED,
  STORM_ON_ONE_FILE,
  WRITER_PAUSES_IN_MID_FILE,
  INCLUDE_VANISHES_AND_RETURNS,
  GIT_CHECKOUT_IN_A_SOURCE,
  OUTPUT_PIPE_IS_FULL;

  void inject(FaultTarget target, Random random) throws IOException, InterruptedException {
    switch (this) {
      case KILLED_AMID_WRITES_AND_REMOVALS -> {
        long lines = target.tend().log().lines().count();
        target.edit();
        killAt(lines + 1 + random.nextInt(60), target);
      }
      case KILLED_AMID_A_REDEPLOY -> {
        long lines = target.tend().log().lines().count();
        target.redeploy();
        killAt(lines + random.nextInt(4), target);
      }
      case FULL_DISK ->
          editWhile(
              """
              mount -o remount,size=$(($(df -k --output=used disk | tail -n 1) + 8192))k disk
              cat /dev/zero > disk/ballast 2>/dev/null || true
              """,
              "rm disk/ballast; mount -o remount,size=1g disk",
              target);
      case READ_ONLY_FILE_SYSTEM ->
          editWhile(
              "mount -o remount,bind,ro disk/tree", "mount -o remount,bind,rw disk/tree", target);
      case NO_WATCHES_LEFT -> {
        target.shell("echo 0 > /proc/sys/user/max_inotify_watches");
        target.restart(false);
        target.tend().awaitLog("inotify").awaitConverged();
        target.overwriteAndAwaitRepair(random.nextInt(100));
        target.edit();
        target.awaitRecovery();
        target.shell("echo 100000 > /proc/sys/user/max_inotify_watches");
      }
      case CLOCK_JUMPS -> {
        target.restart(true);
        for (int year : List.of(2090, 2001)) {
          target.site.write("clock", "@" + year + "-06-01 00:00:00\n");
          await()
              .untilAsserted(() -> {
                target.overwriteAndAwaitRepair(0);
                assertThat(target.tend().log()).contains("\"time\":\"" + year);
              });
          target.edit();
          target.awaitRecovery();
        }
        target.edit();
      }
      case ETCD_STOPPED -> {
        target.etcd.kill();
        target.edit();
        target.overwriteAndAwaitRepair(random.nextInt(100));
        target.etcd.start();
      }
      case ETCD_CUT_OFF_AND_COMPACTED -> {
        target.proxy.cut();
        target.edit();
        target.overwriteAndAwaitRepair(random.nextInt(100));
        target.site.shell("etcdctl --endpoints " + target.etcd.url() + " put elsewhere x");
        target.etcd.compact();
        target.proxy.restore();
      }
      case STORM_ON_ONE_FILE -> {
        target.shell(
            "touch storm; (while [ -e storm ]; do echo storm > disk/tree/f0; done; touch calm) >/dev/null 2>&1 &");
        for (int other = 1; other <= 5; other++) {
          target.overwriteAndAwaitRepair(other);
        }
        target.shell("rm storm; until rm calm 2>/dev/null; do sleep 0.01; done");
      }
      case WRITER_PAUSES_IN_MID_FILE -> target.editInPlacePausingAt(random.nextDouble());
      case INCLUDE_VANISHES_AND_RETURNS -> {
        String held = "removals are held";
        long warnings = target.tend().log().lines().filter(line -> line.contains(held)).count();
        target.shell("mv parts/uploads.yaml away");
        target.tend().awaitLog(held, (int) warnings + 1);
        target.shell("mv away parts/uploads.yaml");
      }
      case GIT_CHECKOUT_IN_A_SOURCE -> {
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
          target.shell("git -C repository checkout -q -");
        }
      }
      case OUTPUT_PIPE_IS_FULL -> {
        target.restartWithAFullPipe();
        target.edit();
        target.awaitRecovery();
        target.overwriteAndAwaitRepair(random.nextInt(100));
        target.tend().signal("TERM").awaitExit().succeeded();
        target.start(false);
      }
    }
  }

  /** Kills it as soon as its log has so many lines. */
  private static void killAt(long lines, FaultTarget target)
      throws IOException, InterruptedException {
    TendProcess tend = target.tend();
    ProcessHandle process = ProcessHandle.of(tend.pid()).orElseThrow();
    await().pollInterval(Duration.ofMillis(1)).until(() -> tend.log().lines().count() >= lines);
    process.destroyForcibly();
    assertThat(tend.awaitExit().status()).isEqualTo(137);
    target.requireNothingTorn();
    target.start(false);
  }

  private static void editWhile(String breakage, String cure, FaultTarget target)
      throws IOException {
    long failures = target.tend().log().lines().filter(line -> line.contains("failed")).count();
    target.shell(breakage);
    target.edit();
    target.tend().awaitLog("failed", (int) failures + 1);
    target.tend().stop().succeeded();
    target.requireNothingTorn();
    target.shell(cure);
    target.start(false);
  }
}
