package dev.tend.service.remote.initiator;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Spelling;
import dev.tend.api.graph.Value;
import dev.tend.api.travel.Portable;
import dev.tend.control.spi.RolloutRequest;
import dev.tend.engine.internal.HostPatterns;
import dev.tend.service.remote.ssh.SshTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * Takes the hosts from the graphs' {@code remote} keys or inventories, and applies {@code --limit}.
 */
public final class TargetSelector {
  /** Reads the hosts of a graph, given the arguments of its GAPI. */
  public interface DestinationReader {
    Portable.Destinations read(List<String> arguments)
        throws InvalidGraphException, Failure, InterruptedException;
  }

  /**
   * A login is checked only if its host is chosen, so that one odd host does not hold up the rest.
   */
  private interface Candidate {
    SshTarget target() throws InvalidGraphException;
  }

  private final Map<String, Place> places = new HashMap<>();
  private final Map<String, Candidate> candidates = new LinkedHashMap<>();
  private final Map<String, List<String>> groups = new LinkedHashMap<>();

  private TargetSelector() {}

  public static List<SshTarget> of(RolloutRequest rollout, DestinationReader reader)
      throws InvalidGraphException, Failure, InterruptedException {
    TargetSelector selector = new TargetSelector();
    for (Path graph : rollout.graphs()) {
      if (graph.toString().endsWith(".pp") || graph.toString().endsWith(".plan")) {
        throw new Failure("--remote takes a YAML or JSON graph, which " + graph + " is not");
      }
      selector.add(graph, reader.read(ChildCommandLine.forInitiator(graph, rollout)));
    }
    List<SshTarget> chosen = selector.choose(rollout.limits().hostPatterns());
    if (rollout.remotePrefix().filter(prefix -> prefix.contains("%h")).isEmpty()) {
      requireDistinctMachines(chosen);
    }
    if (rollout.limits().convergedTimeout().isPresent()
        && chosen.size() > rollout.limits().connections()) {
      throw new Failure(
          "--converged-timeout waits for all %d hosts, but --cconns lets only %d connect; raise it, or use apply"
              .formatted(chosen.size(), rollout.limits().connections()));
    }
    return chosen;
  }

  private void add(Path graph, Portable.Destinations destinations) throws InvalidGraphException {
    List<String> known = destinations.groups().get("all");
    for (Value.Text url : destinations.urls()) {
      SshTarget target = SshTarget.parse(url, graph);
      if (known != null && !known.contains(target.name())) {
        throw new InvalidGraphException(
            url.place(),
            "the inventory has no host " + target.name() + Spelling.hint(target.name(), known));
      }
      add(target.name(), url.place(), () -> target);
    }
    for (Portable.Login login : destinations.logins()) {
      add(login.name().text(), login.name().place(), () -> SshTarget.of(login, graph));
    }
    destinations
        .groups()
        .forEach(
            (name, hosts) -> groups.computeIfAbsent(name, _ -> new ArrayList<>()).addAll(hosts));
  }

  private void add(String name, Place place, Candidate candidate) throws InvalidGraphException {
    Place earlier = places.putIfAbsent(name.toLowerCase(Locale.ROOT), place);
    if (earlier != null) {
      throw new InvalidGraphException(
          place,
          "the host %s is also named at %s; a host takes one graph, which can include others"
              .formatted(name, earlier));
    }
    candidates.put(name, candidate);
  }

  private List<SshTarget> choose(List<String> patterns) throws Failure, InvalidGraphException {
    List<SshTarget> chosen = new ArrayList<>();
    for (String name :
        new HostPatterns(List.copyOf(candidates.keySet()), groups).select(patterns)) {
      chosen.add(Objects.requireNonNull(candidates.get(name)).target());
    }
    return chosen;
  }

  /**
   * Two names for one machine would share its ledger, and each would undo the other's resources.
   */
  private static void requireDistinctMachines(List<SshTarget> targets) throws Failure {
    Map<List<String>, String> names = new HashMap<>();
    for (SshTarget it : targets) {
      String other = names.putIfAbsent(List.of(it.address(), it.port(), it.user()), it.name());
      if (other != null) {
        throw new Failure(
            "the hosts %s and %s are both %s, and would undo each other's work; make them one host in two groups, or give --remote-prefix a %%h"
                .formatted(other, it.name(), it.address()));
      }
    }
  }
}
