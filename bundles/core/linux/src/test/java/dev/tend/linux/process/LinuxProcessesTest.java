package dev.tend.linux.process;

import static dev.tend.linux.RecordingSignal.eventually;
import static dev.tend.linux.process.TestScripts.awaitPids;
import static dev.tend.linux.process.TestScripts.command;
import static dev.tend.linux.process.TestScripts.file;
import static dev.tend.linux.process.TestScripts.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.linux.NameService;
import dev.tend.linux.NamespacedJvm;
import dev.tend.linux.RecordingSignal;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LinuxProcessesTest {
  @TempDir Path folder;
  @AutoClose private final LinuxProcesses processes = new LinuxProcesses(new NameService());

  @Test
  void givesInputOfAnySizeWhetherOrNotItIsRead() throws Exception {
    Bytes input = Bytes.utf8("0123456789".repeat(50_000));

    assertThat(processes.run(Command.of(List.of("cat")).withInput(input)).stdout())
        .isEqualTo(input);
    assertThat(processes.run(Command.of(List.of("true")).withInput(input)).succeeded()).isTrue();
  }

  @Test
  void givesTheStatusAndEachStream() throws Exception {
    Exit exit = processes.run(sh("printf out; printf err >&2; exit 127"));
    assertThat(exit.status()).isEqualTo(127);
    assertThat(exit.stdout().lossyText()).isEqualTo("out");
    assertThat(exit.stderr().lossyText()).isEqualTo("err");
    assertThat(exit.output().lossyText()).isEqualTo("outerr");
    assertThat(processes.run(sh("kill -TERM $$")).status()).isEqualTo(143);
  }

  @Test
  void passesArgumentsUntouched() throws Exception {
    assertThat(stdout(command("printf", "[%s]", "a b", "", "$HOME", "--x", "é")))
        .isEqualTo("[a b][][$HOME][--x][é]");
  }

  @Test
  void startsInItsOwnSessionWithNothingInherited() throws Exception {
    try (OutputStream _ = Files.newOutputStream(folder.resolve("open"))) {
      assertThat(stdout(command("ls", "/proc/self/fd")).lines())
          .as("the last is ls's own")
          .containsExactly("0", "1", "2", "3");
    }
    assertThat(stdout(command("readlink", "/proc/self/fd/0"))).isEqualTo("/dev/null\n");
    String[] stat = stdout(command("cat", "/proc/self/stat")).split(" ", -1);
    assertThat(List.of(stat[4], stat[5])).as("group and session").containsOnly(stat[0]);
    assertThat(stdout(command("cat", "/proc/self/status")))
        .containsPattern("SigBlk:\t0+\nSigIgn:\t0+\n");
  }

  @Test
  void findsTheProgramOnItsOwnPathAndInItsOwnFolder() throws Exception {
    file(folder.resolve("tool"), "#!/bin/sh\necho $GREETING; pwd -P", "rwx------");
    Map<String, String> environment = Map.of("PATH", folder.toString(), "GREETING", "hello");
    assertThat(stdout(command("tool").withEnvironment(environment))).startsWith("hello\n");
    assertThat(stdout(command("./tool").withFolder(folder))).contains(folder.toRealPath() + "\n");
  }

  @Test
  void givesChildrenTheUsersOwnLocale() throws Exception {
    try {
      System.setProperty("tend.lc_all", "");
      assertThat(stdout(sh("echo ${LC_ALL-unset}"))).isEqualTo("unset\n");
      System.setProperty("tend.lc_all", "POSIX");
      assertThat(stdout(sh("echo $LC_ALL"))).isEqualTo("POSIX\n");
    } finally {
      System.clearProperty("tend.lc_all");
    }
  }

  @Test
  void saysWhyACommandCannotStart() throws Exception {
    cannotStart(command("tend-no-such-program"), "no such program");
    cannotStart(command(folder + "/missing"), "no such file");
    cannotStart(command(folder.toString()), "is a folder");
    cannotStart(script("plain", "#!/bin/sh\n", "rw-------"), "not executable");
    cannotStart(script("orphan", "#!/no/such/shell\n", "rwx------"), "interpreter");
    cannotStart(script("bare", "echo\n", "rwx------"), "#! line");
    cannotStart(command("true").withFolder(folder.resolve("missing")), "does not exist");
    cannotStart(command("true").withUser("tend-nobody"), "no user \"tend-nobody\"");
    cannotStart(command("true").withGroup("--help"), "no group \"--help\"");
    cannotStart(command("echo", "a\0b"), "NUL");
    cannotStart(command("echo", "x".repeat(10_000_000)), "too long");
  }

  @Test
  void keepsOnlyTheEndOfALongStream() throws Exception {
    Exit exit = processes.run(sh("head -c 50000000 /dev/zero; echo end; echo short >&2"));
    assertThat(exit.truncated()).isTrue();
    assertThat(exit.stdout().size()).isEqualTo(Exit.outputLimit());
    assertThat(exit.stdout().lossyText()).endsWith("\0end\n");
    assertThat(exit.stderr().lossyText()).isEqualTo("short\n");
  }

  @Test
  void aDaemonThatHoldsThePipesDelaysNothingAndMayGoOnWriting() throws Exception {
    String daemon = "until [ -e go ]; do sleep 0.05; done; seq 100000 && echo x >&2 && :>survived";
    Exit exit = processes.run(sh("(" + daemon + ") & echo started").withFolder(folder));
    assertThat(exit.stdout().lossyText()).isEqualTo("started\n");

    processes.close();
    Files.createFile(folder.resolve("go"));

    eventually(() -> Files.exists(folder.resolve("survived")));
    eventually(() -> ProcessHandle.current().children().findAny().isEmpty());
  }

  @Test
  void hundredsOfCommandsRunAtOnceOnVirtualThreads() throws Exception {
    List<Future<Exit>> exits = new ArrayList<>();
    Command waiter = sh("echo $$ >>pids; exec sleep 300").withFolder(folder);
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 300; i++) {
        exits.add(threads.submit(() -> processes.run(waiter)));
      }
      List<Integer> pids = awaitPids(folder.resolve("pids"), 300);
      assertThat(threads.submit(() -> "not starved").get()).isEqualTo("not starved");

      exits.forEach(exit -> exit.cancel(true));
      eventually(() -> pids.stream().noneMatch(TestScripts::isRunning));
    }
  }

  @Test
  void commandsTakeTurnsWhenOpenFilesAreFew() throws Exception {
    NamespacedJvm.run(LinuxProcessesTest.class, "runManyWithFewFiles", folder);
  }

  static void runManyWithFewFiles(Path folder) throws Exception {
    NamespacedJvm.execute("prlimit", "--nofile=200", "--pid=" + ProcessHandle.current().pid());
    List<Future<Exit>> exits = new ArrayList<>();
    try (LinuxProcesses processes = new LinuxProcesses(new NameService());
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Command waiter = command("flock", "--shared", "gate", "true").withFolder(folder);
      Command keeper = command("flock", "gate", "sh", "-c", "echo shut; sleep 300");
      RecordingSignal shut = new RecordingSignal();
      try (Subscription _ = processes.follow(keeper.withFolder(folder), shut)) {
        shut.awaitChange();
        for (int i = 0; i < 100; i++) {
          exits.add(threads.submit(() -> processes.run(waiter)));
        }
        eventually(() -> ProcessHandle.current().children().count() > 16);
      }
      for (Future<Exit> exit : exits) {
        assertThat(exit.get().succeeded()).isTrue();
      }
    }
  }

  @Test
  void givesUpOnAProgramThatStaysOpenForWriting() throws Exception {
    Command busy = script("busy", "#!/bin/sh\n", "rwx------");
    try (OutputStream _ =
        Files.newOutputStream(folder.resolve("busy"), StandardOpenOption.APPEND)) {
      cannotStart(busy, "open for writing");
    }
    assertThat(processes.run(busy).succeeded()).isTrue();
  }

  @Test
  void aFollowedCommandSignalsItsLinesAndFailsByEnding() throws Exception {
    RecordingSignal blank = follow("echo; echo noise >&2; exit 4");
    assertThat(blank.changes).hasValue(0);
    assertThat(blank.failures.getFirst()).hasMessageContaining("sh ended with status 4");
    assertThat(blank.failures.getFirst().detail()).isEqualTo("noise");
    assertThat(follow("echo line").changes).hasValue(1);
    assertThat(follow("printf unfinished").changes).hasValue(1);
    assertThatThrownBy(() -> processes.follow(command("tend-no-such-program"), blank))
        .hasMessageContaining("cannot start");
  }

  @Test
  @Tag("root")
  void runsAsAnotherUserWithThatUsersGroupsAndHome() throws Exception {
    var nobody = new NameService().user("nobody").orElseThrow();
    Command who =
        sh("id -u; id -G; echo $USER $LOGNAME $HOME >/dev/stdout").withFolder(Path.of("/"));
    assertThat(stdout(who.withUser("nobody")).lines())
        .containsExactly("" + nobody.uid(), "" + nobody.gid(), "nobody nobody " + nobody.home());
    assertThat(stdout(command("id", "-g").withUser("nobody").withGroup("4242")))
        .isEqualTo("4242\n");
    assertThat(stdout(sh("id -u; id -g").withGroup("4242"))).isEqualTo("0\n4242\n");
  }

  @Test
  @Tag("root")
  void variablesReachAnotherUsersCommandWholeAndNothingBeforeIt() throws Exception {
    String odd = "a b\n'\"${V0} \\_ #é";
    Map<String, String> environment = Map.of("-odd.name", odd, "LD_PRELOAD", "/no/such.so");
    Command env = command("env", "-0").withEnvironment(environment).withUser("nobody");

    Exit exit = processes.run(env);

    assertThat(exit.stdout().lossyText().split("\0", -1))
        .contains("-odd.name=" + odd)
        .noneMatch(variable -> variable.startsWith("V0="));
    assertThat(exit.stderr().lossyText()).as("one loader saw it").containsOnlyOnce("/no/such.so");
    assertThat(ResolvedCommand.of(env, new NameService()).arguments())
        .noneMatch(a -> a.contains("such.so"));
  }

  @Test
  @Tag("root")
  void tellsAProgramThatTheUserCannotRunFromOneThatFails() throws Exception {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    cannotStart(script("mine", "#!/bin/sh\n", "rwx------").withUser("nobody"), "Permission denied");
    Command odd = script("a=b", "#!/bin/sh\nenv /no/such/program", "rwxr-xr-x");
    assertThat(processes.run(odd.withUser("nobody")).status()).isEqualTo(127);
  }

  private RecordingSignal follow(String script) throws Failure {
    RecordingSignal signals = new RecordingSignal();
    processes.follow(sh(script), signals);
    eventually(() -> !signals.failures.isEmpty());
    return signals;
  }

  private Command script(String name, String content, String mode) throws Exception {
    return command(file(folder.resolve(name), content, mode).toString());
  }

  private String stdout(Command command) throws Exception {
    Exit exit = processes.run(command.withTimeout(Duration.ofSeconds(Long.MAX_VALUE)));
    assertThat(exit.succeeded()).as(exit.tail()).isTrue();
    return exit.stdout().lossyText();
  }

  private void cannotStart(Command command, String reason) {
    assertThatThrownBy(() -> processes.run(command))
        .isInstanceOfSatisfying(
            Failure.class, failure -> assertThat(failure.isUntouched()).isTrue())
        .hasMessageStartingWith("cannot start ")
        .hasMessageContaining(reason);
  }
}
