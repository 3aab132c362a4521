package dev.tend.linux.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The machine's processes, as /proc shows them. */
final class ProcessTable {
  private List<Row> rows = List.of();
  private long readAt = System.nanoTime();

  /** Callers that wait together share one reading, or ending many commands would be quadratic. */
  List<Row> read() {
    long askedAt = System.nanoTime();
    synchronized (this) {
      if (readAt - askedAt <= 0) {
        readAt = System.nanoTime();
        List<Row> fresh = new ArrayList<>();
        for (String name : Objects.requireNonNullElse(new File("/proc").list(), new String[0])) {
          if (Character.isDigit(name.charAt(0))) {
            row(Integer.parseInt(name)).filter(row -> row.alive).ifPresent(fresh::add);
          }
        }
        rows = fresh;
      }
      return rows;
    }
  }

  static Optional<Row> row(int pid) {
    String stat = contentOf(pid, "stat");
    // The fields follow the program's name, which is in brackets and may hold anything.
    int name = stat.lastIndexOf(") ");
    return name < 0
        ? Optional.empty()
        : Optional.of(new Row(pid, stat.substring(name + 2).split(" ", 21)));
  }

  /** Empty if the process has gone, or is not ours to look at. */
  private static String contentOf(int pid, String file) {
    try (InputStream in = new FileInputStream("/proc/" + pid + "/" + file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException gone) {
      return "";
    }
  }

  /** One process. */
  static final class Row {
    final int pid;
    final int parent;
    final int group;
    final int session;

    /** In clock ticks since boot. With the id, it names a process for good. */
    final long started;

    private final boolean alive;
    private @Nullable Set<String> originMarks;

    private Row(int pid, String[] stat) {
      this.pid = pid;
      parent = Integer.parseInt(stat[1]);
      group = Integer.parseInt(stat[2]);
      session = Integer.parseInt(stat[3]);
      started = Long.parseLong(stat[19]);
      // A process whose first thread has ended shows as a zombie while its other threads run.
      alive = !"ZX".contains(stat[0]) || Integer.parseInt(stat[17]) > 1;
    }

    /** What it inherited that tells where it came from: marks, and the names of its outputs. */
    synchronized Set<String> originMarks() {
      if (originMarks == null) {
        originMarks = new HashSet<>();
        String prefix = CommandEnvironment.MARKS + "=";
        for (String variable : contentOf(pid, "environ").split("\0", 0)) {
          if (variable.startsWith(prefix)) {
            originMarks.addAll(List.of(variable.substring(prefix.length()).split(":", 0)));
          }
        }
        originMarks.add(output(1));
        originMarks.add(output(2));
      }
      return originMarks;
    }

    private String output(int descriptor) {
      try {
        return Files.readSymbolicLink(Path.of("/proc/" + pid + "/fd/" + descriptor)).toString();
      } catch (IOException closed) {
        return "";
      }
    }
  }
}
