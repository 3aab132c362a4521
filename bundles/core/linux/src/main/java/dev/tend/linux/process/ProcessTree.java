package dev.tend.linux.process;

import static java.util.stream.Collectors.groupingBy;

import dev.tend.linux.libc.CFunction;
import dev.tend.linux.process.ProcessTable.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A command and all that it started. A process belongs if it is in the command's session, carries
 * its mark, writes to its pipes, was seen to belong before, or descends from one that does.
 */
final class ProcessTree {
  private static final int SIGKILL = 9;
  private static final int SIGTERM = 15;
  private static final int SIGCONT = 18;
  private static final CFunction KILL = new CFunction("kill");

  private final int leader;
  private final long started;
  private final Set<String> originMarks;
  private final ProcessTable table;

  /** Each member's start time by its id. The first signal may orphan a member, which hides it. */
  private final Map<Integer, Long> known = new HashMap<>();

  /** The leader must not have been reaped. */
  ProcessTree(int leader, String mark, List<String> pipes, ProcessTable table) {
    this.leader = leader;
    this.table = table;
    started = ProcessTable.row(leader).map(row -> row.started).orElse(Long.MAX_VALUE);
    originMarks = new HashSet<>(pipes);
    originMarks.add(mark);
  }

  void terminate() {
    List<Row> members = members();
    send(SIGTERM, members);
    send(SIGCONT, members); // A stopped process would not act on SIGTERM.
  }

  /** Tells whether there was anything left to kill. */
  boolean kill() {
    List<Row> members = members();
    send(SIGKILL, members);
    return !members.isEmpty();
  }

  boolean isAlive() {
    return !members().isEmpty();
  }

  private void send(int signal, List<Row> members) {
    // Signalling the group also reaches whatever it has forked since the table was read.
    KILL.callInt(-leader, signal);
    for (Row member : members) {
      if (member.group != leader) {
        KILL.callInt(member.pid, signal);
      }
    }
  }

  private List<Row> members() {
    List<Row> younger = table.read().stream().filter(row -> row.started >= started).toList();
    Map<Integer, List<Row>> children = younger.stream().collect(groupingBy(row -> row.parent));
    List<Row> members = new ArrayList<>(younger.stream().filter(this::belongs).toList());
    Set<Row> seen = new HashSet<>(members);
    for (int i = 0; i < members.size(); i++) {
      Row member = members.get(i);
      known.put(member.pid, member.started);
      children.getOrDefault(member.pid, List.of()).stream().filter(seen::add).forEach(members::add);
    }
    return members;
  }

  private boolean belongs(Row row) {
    return row.session == leader
        || known.getOrDefault(row.pid, -1L) == row.started
        || !Collections.disjoint(row.originMarks(), originMarks);
  }
}
