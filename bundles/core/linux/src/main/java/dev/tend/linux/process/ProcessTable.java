package dev.tend.linux.process;

import dev.tend.linux.libc.ProcFiles;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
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
        for (String id : ProcFiles.processIds()) {
          row(Integer.parseInt(id)).filter(row -> row.alive).ifPresent(fresh::add);
        }
        rows = fresh;
      }
      return rows;
    }
  }

  static Optional<Row> row(int pid) {
    String stat = ProcFiles.read(pid + "/stat");
    // The fields follow the program's name, which is in brackets and may hold anything.
    int name = stat.lastIndexOf(") ");
    return name < 0
        ? Optional.empty()
        : Optional.of(new Row(pid, stat.substring(name + 2).split(" ", 21)));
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

    /** What ties it to a command: the marks in its environment, and the names of its outputs. */
    synchronized Set<String> originMarks() {
      if (originMarks == null) {
        originMarks = new HashSet<>();
        String prefix = ResolvedCommand.MARKS + "=";
        for (String variable : ProcFiles.read(pid + "/environ").split("\0", 0)) {
          if (variable.startsWith(prefix)) {
            originMarks.addAll(List.of(variable.substring(prefix.length()).split(":", 0)));
          }
        }
        originMarks.add(ProcFiles.readLink(pid + "/fd/1"));
        originMarks.add(ProcFiles.readLink(pid + "/fd/2"));
      }
      return originMarks;
    }
  }
}
