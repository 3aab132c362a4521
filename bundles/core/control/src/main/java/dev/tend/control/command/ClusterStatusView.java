package dev.tend.control.command;

import dev.tend.control.output.PlainText;
import dev.tend.engine.inner.WorldAdmin;
import dev.tend.host.cluster.Cluster;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The status of a cluster. */
final class ClusterStatusView {
  private ClusterStatusView() {}

  static String json(Cluster.Roll roll, List<WorldAdmin.Host> hosts) {
    return JsonWriter.toText(
        JsonObject.of(
            "members", roll.members().stream().map(ClusterStatusView::toJson).toList(),
            "hosts",
                hosts.stream()
                    .filter(host -> host.connected() || host.live())
                    .map(WorldAdmin.Host::name)
                    .toList(),
            "known_hosts", hosts.stream().map(ClusterStatusView::toJson).toList(),
            "spares", roll.spares(),
            "problems", roll.problemsOfHosts(),
            "ideal_size", roll.idealSize(),
            "error", roll.problem()));
  }

  private static JsonObject toJson(Cluster.Member member) {
    return JsonObject.of(
        "name", member.name(),
        "voting", member.voting(),
        "leader", member.leader(),
        "healthy", member.healthy(),
        "answers", member.answers(),
        "client_urls", urlsOf(member));
  }

  private static JsonObject toJson(WorldAdmin.Host host) {
    return JsonObject.of(
        "name", host.name(),
        "connected", host.connected(),
        "live", host.live(),
        "exports", host.exports());
  }

  static String text(Cluster.Roll roll, List<WorldAdmin.Host> hosts) {
    List<String> lines = new ArrayList<>();
    roll.problem().ifPresent(lines::add);
    int width =
        Stream.concat(
                roll.members().stream().map(Cluster.Member::name),
                hosts.stream().map(WorldAdmin.Host::name))
            .mapToInt(String::length)
            .reduce(1, Math::max);
    String row = "  %-" + width + "s  %-9s  %-9s  %s";
    if (!roll.members().isEmpty()) {
      lines.add(
          "members" + roll.idealSize().map(size -> " (ideally " + size + ")").orElse("") + ":");
    }
    for (Cluster.Member member : roll.members()) {
      String role = member.leader() ? "leader" : member.voting() ? "voter" : "learner";
      String state = member.healthy() ? "healthy" : member.answers() ? "no quorum" : "silent";
      lines.add(row.formatted(member.name(), role, state, String.join(",", urlsOf(member))));
    }
    if (!hosts.isEmpty()) {
      lines.add("hosts:");
    }
    for (WorldAdmin.Host host : hosts) {
      String state = host.connected() ? "connected" : host.live() ? "away" : "gone";
      String exports = host.exports() + (host.exports() == 1 ? " export" : " exports");
      lines.add(
          row.formatted(
              host.name(), state, exports, roll.spares().contains(host.name()) ? "spare" : ""));
    }
    roll.problemsOfHosts().forEach((host, why) -> lines.add(host + ": " + why));
    return lines.stream()
        .map(line -> PlainText.escape(line).stripTrailing())
        .collect(Collectors.joining("\n"));
  }

  private static List<String> urlsOf(Cluster.Member member) {
    return member.clientUrls().stream().map(Object::toString).toList();
  }
}
