package dev.tend.itests.faults;

import static dev.tend.itests.harness.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.Tend;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** What can befall a Tend. Each leaves one running, which must then recover by itself. */
enum Fault {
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

  void strike(Patient patient, Random random) throws IOException, InterruptedException {
    switch (this) {
      case KILLED_AMID_WRITES_AND_REMOVALS -> {
        long lines = patient.tend().log().lines().count();
        patient.edit();
        killAt(lines + 1 + random.nextInt(60), patient);
      }
      case KILLED_AMID_A_REDEPLOY -> {
        long lines = patient.tend().log().lines().count();
        patient.redeploy();
        killAt(lines + random.nextInt(4), patient);
      }
      case FULL_DISK ->
          editWhile(
              """
              mount -o remount,size=$(($(df -k --output=used disk | tail -n 1) + 8192))k disk
              cat /dev/zero > disk/ballast 2>/dev/null || true
              """,
              "rm disk/ballast; mount -o remount,size=1g disk",
              patient);
      case READ_ONLY_FILE_SYSTEM ->
          editWhile(
              "mount -o remount,bind,ro disk/tree", "mount -o remount,bind,rw disk/tree", patient);
      case NO_WATCHES_LEFT -> {
        patient.shell("echo 0 > /proc/sys/user/max_inotify_watches");
        patient.restart(false);
        patient.tend().awaitLog("inotify").awaitConverged();
        patient.spoilAndAwaitRepair(random.nextInt(100));
        patient.edit();
        patient.awaitRecovery();
        patient.shell("echo 100000 > /proc/sys/user/max_inotify_watches");
      }
      case CLOCK_JUMPS -> {
        patient.restart(true);
        for (int year : List.of(2090, 2001)) {
          patient.site.write("clock", "@" + year + "-06-01 00:00:00\n");
          await()
              .untilAsserted(() -> {
                patient.spoilAndAwaitRepair(0);
                assertThat(patient.tend().log()).contains("\"time\":\"" + year);
              });
          patient.edit();
          patient.awaitRecovery();
        }
        patient.edit();
      }
      case ETCD_STOPPED -> {
        patient.etcd.kill();
        patient.edit();
        patient.spoilAndAwaitRepair(random.nextInt(100));
        patient.etcd.start();
      }
      case ETCD_CUT_OFF_AND_COMPACTED -> {
        patient.relay.cut();
        patient.edit();
        patient.spoilAndAwaitRepair(random.nextInt(100));
        patient.site.shell("etcdctl --endpoints " + patient.etcd.url() + " put elsewhere x");
        patient.etcd.compact();
        patient.relay.mend();
      }
      case STORM_ON_ONE_FILE -> {
        patient.shell(
            "touch storm; (while [ -e storm ]; do echo storm > disk/tree/f0; done; touch calm) >/dev/null 2>&1 &");
        for (int other = 1; other <= 5; other++) {
          patient.spoilAndAwaitRepair(other);
        }
        patient.shell("rm storm; until rm calm 2>/dev/null; do sleep 0.01; done");
      }
      case WRITER_PAUSES_IN_MID_FILE -> patient.editInPlacePausingAt(random.nextDouble());
      case INCLUDE_VANISHES_AND_RETURNS -> {
        String held = "removals are held";
        long warnings = patient.tend().log().lines().filter(line -> line.contains(held)).count();
        patient.shell("mv parts/uploads.yaml away");
        patient.tend().awaitLog(held, (int) warnings + 1);
        patient.shell("mv away parts/uploads.yaml");
      }
      case GIT_CHECKOUT_IN_A_SOURCE -> {
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
          patient.shell("git -C repository checkout -q -");
        }
      }
      case OUTPUT_PIPE_IS_FULL -> {
        patient.restartWithAFullPipe();
        patient.edit();
        patient.awaitRecovery();
        patient.spoilAndAwaitRepair(random.nextInt(100));
        patient.tend().signal("TERM").awaitExit().succeeded();
        patient.start(false);
      }
    }
  }

  /** Kills it as soon as its log has so many lines. */
  private static void killAt(long lines, Patient patient) throws IOException, InterruptedException {
    Tend tend = patient.tend();
    ProcessHandle process = ProcessHandle.of(tend.pid()).orElseThrow();
    await().pollInterval(Duration.ofMillis(1)).until(() -> tend.log().lines().count() >= lines);
    process.destroyForcibly();
    assertThat(tend.awaitExit().status()).isEqualTo(137);
    patient.requireNothingTorn();
    patient.start(false);
  }

  private static void editWhile(String trouble, String cure, Patient patient) throws IOException {
    long failures = patient.tend().log().lines().filter(line -> line.contains("failed")).count();
    patient.shell(trouble);
    patient.edit();
    patient.tend().awaitLog("failed", (int) failures + 1);
    patient.tend().stop().succeeded();
    patient.requireNothingTorn();
    patient.shell(cure);
    patient.start(false);
  }
}
