package dev.tend.control.view;

import dev.tend.control.output.Console;
import dev.tend.control.output.Console.Severity;
import dev.tend.control.output.PlainText;
import java.util.List;
import java.util.function.BiConsumer;

/** Remote hosts as text. */
public final class RemoteHostsView {
  private RemoteHostsView() {}

  /** Prints a line for each host of a command that has ended, and a count. */
  public static void printSummary(List<HostStatus> hosts, Console console, boolean json) {
    BiConsumer<Severity, String> out = json ? console::log : console::result;
    for (HostStatus host : hosts) {
      String state =
          host.state() == HostStatus.State.DONE ? "" : PlainText.word(host.state()) + ": ";
      out.accept(
          host.succeeded() ? Severity.PLAIN : Severity.BAD,
          host.name() + ": " + state + host.summary());
    }
    if (hosts.size() > 1) {
      out.accept(HostStatus.allSucceeded(hosts) ? Severity.PLAIN : Severity.BAD, count(hosts));
    }
  }

  public static String count(List<HostStatus> hosts) {
    long healthy = hosts.stream().filter(HostStatus::healthy).count();
    return healthy + " of " + hosts.size() + (hosts.size() == 1 ? " host" : " hosts") + " in order";
  }

  static String line(HostStatus host) {
    String summary = host.summary().isEmpty() ? "" : ": " + host.summary();
    return "host " + host.name() + ": " + PlainText.word(host.state()) + summary;
  }
}
