package dev.tend.cli.show;

import dev.tend.cli.show.Console.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Remote hosts, as text and as JSON. */
public final class HostPages {
  private HostPages() {}

  /** Prints a line for each host of a command that has ended, and a count. */
  public static void conclude(List<HostStatus> hosts, Console console, boolean json) {
    BiConsumer<Tone, String> out = json ? console::log : console::result;
    for (HostStatus host : hosts) {
      String state = host.state() == HostStatus.State.DONE ? "" : Json.word(host.state()) + ": ";
      out.accept(
          host.succeeded() ? Tone.PLAIN : Tone.BAD, host.name() + ": " + state + host.summary());
    }
    if (hosts.size() > 1) {
      out.accept(HostStatus.allSucceeded(hosts) ? Tone.PLAIN : Tone.BAD, count(hosts));
    }
  }

  public static String count(List<HostStatus> hosts) {
    long healthy = hosts.stream().filter(HostStatus::healthy).count();
    return healthy + " of " + hosts.size() + (hosts.size() == 1 ? " host" : " hosts") + " in order";
  }

  static String line(HostStatus host) {
    return "host "
        + host.name()
        + ": "
        + Json.word(host.state())
        + (host.summary().isEmpty() ? "" : ": " + host.summary());
  }

  public static List<Map<String, Object>> objects(List<HostStatus> hosts) {
    List<Map<String, Object>> objects = new ArrayList<>();
    for (HostStatus host : hosts) {
      objects.add(
          Json.object(
              "name", host.name(),
              "state", Json.word(host.state()),
              "healthy", host.healthy(),
              "summary", host.summary(),
              "report", host.report().flatMap(Json.Verbatim::of)));
    }
    return objects;
  }
}
