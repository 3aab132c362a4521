package dev.tend.control.command;

import dev.tend.control.output.PlainText;
import dev.tend.engine.inner.WorldAdmin;
import dev.tend.host.cluster.ClusterAdmin;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The status of a cluster. */
final class ClusterStatusView {
  private ClusterStatusView() {}

  static String json(ClusterAdmin.Membership membership, List<WorldAdmin.Host> hosts) {
    return JsonWriter.toText(
        JsonObject.of(
            "members", membership.members().stream().map(ClusterStatusView::toJson).toList(),
            "hosts",
                hosts.stream()
                    .filter(host -> host.connected() || host.live())
                    .map(WorldAdmin.Host::name)
                    .toList(),
            "known_hosts", hosts.stream().map(ClusterStatusView::toJson).toList(),
            "spares", membership.spares(),
            "problems", membership.problemsOfHosts(),
            "ideal_size", membership.idealSize(),
            "error", membership.problem()));
  }

  private static JsonObject toJson(ClusterAdmin.Member member) {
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

  static String text(ClusterAdmin.Membership membership, List<WorldAdmin.Host> hosts) {
    List<String> lines = new ArrayList<>();
    membership.problem().ifPresent(lines::add);
    int width =
        Stream.concat(
                membership.members().stream().map(ClusterAdmin.Member::name),
                hosts.stream().map(WorldAdmin.Host::name))
            .mapToInt(String::length)
            .reduce(1, Math::max);
    String row = "  %-" + width + "s  %-9s  %-9s  %s";
    if (!membership.members().isEmpty()) {
      lines.add(
          "members"
              + membership.idealSize().map(size -> " (ideally " + size + ")").orElse("")
              + ":");
    }
    for (ClusterAdmin.Member member : membership.members()) {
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
              host.name(),
              state,
              exports,
              membership.spares().contains(host.name()) ? "spare" : ""));
    }
    membership.problemsOfHosts().forEach((host, why) -> lines.add(host + ": " + why));
    return lines.stream()
        .map(line -> PlainText.escape(line).stripTrailing())
        .collect(Collectors.joining("\n"));
  }

  private static List<String> urlsOf(ClusterAdmin.Member member) {
    return member.clientUrls().stream().map(Object::toString).toList();
  }
}
