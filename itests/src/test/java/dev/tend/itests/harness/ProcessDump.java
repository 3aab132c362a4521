package dev.tend.itests.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes processes that have not ended in time, so that a hang can be told from slowness. */
final class ProcessDump {
  private static final Path JCMD = Path.of(System.getProperty("java.home"), "bin/jcmd");

  private ProcessDump() {}

  /** Gives the machine's load, these processes and their descendants, and each JVM's threads. */
  static String of(List<ProcessHandle> roots) throws IOException {
    List<ProcessHandle> all =
        roots.stream().flatMap(root -> Stream.concat(Stream.of(root), root.descendants())).toList();
    String ids = all.stream().map(it -> String.valueOf(it.pid())).collect(Collectors.joining(","));
    StringBuilder dump =
        new StringBuilder(
            shell("cat /proc/loadavg; ps -o pid,ppid,stat,etimes,times,wchan:20,comm -p " + ids));
    for (ProcessHandle process : all) {
      if (process.info().command().orElse("").endsWith("/java")) {
        dump.append("\n\n").append(threadsOf(process.pid()));
      }
    }
    return dump.toString();
  }

  /** Only a dump to a file lists virtual threads. A JVM on a test host writes to its own /tmp. */
  private static String threadsOf(long pid) throws IOException {
    return shell(
        """
        file=/tmp/tend-threads-%2$d
        timeout 30 '%1$s' %2$d Thread.dump_to_file -overwrite $file
        cat /proc/%2$d/root$file; rm -f /proc/%2$d/root$file
        """
            .formatted(JCMD, pid));
  }

  /** A process may end meanwhile, so a command that fails does not end the script. */
  private static String shell(String script) throws IOException {
    return ShellCommands.run(Path.of("/"), "set +e\n" + script + "\ntrue");
  }
}
