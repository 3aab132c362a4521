package dev.tend.service.remote.initiator;

import dev.tend.api.Failure;
import dev.tend.api.graph.Glob;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Spelling;
import dev.tend.api.graph.Value;
import dev.tend.api.machine.Machine;
import dev.tend.api.travel.Portable;
import dev.tend.control.spi.RolloutRequest;
import dev.tend.engine.input.InputGuard;
import dev.tend.service.remote.ssh.SshTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Reads the hosts from the graphs' {@code remote} keys, and applies {@code --limit}. */
public final class TargetSelector {
  private TargetSelector() {}

  public static List<SshTarget> of(
      RolloutRequest rollout, Portable gapi, Machine machine, Consumer<String> log)
      throws InvalidGraphException, Failure, InterruptedException {
    Map<String, Place> named = new HashMap<>();
    List<SshTarget> targets = new ArrayList<>();
    for (Path graph : rollout.graphs()) {
      if (graph.toString().endsWith(".pp") || graph.toString().endsWith(".plan")) {
        throw new Failure("--remote takes a YAML or JSON graph, which " + graph + " is not");
      }
      InputGuard guard =
          new InputGuard(machine, List.of(graph.toString()), InputGuard.ONE_PASS, log);
      for (Value.Text url : guard.load(() -> gapi.destinationsOf(graph))) {
        SshTarget target = SshTarget.parse(url, graph);
        Place earlier = named.putIfAbsent(target.name().toLowerCase(Locale.ROOT), url.place());
        if (earlier != null) {
          throw new InvalidGraphException(
              url.place(),
              "the host %s is also named at %s; a host takes one graph, which can include others"
                  .formatted(target.name(), earlier));
        }
        targets.add(target);
      }
    }
    List<SshTarget> chosen = limited(targets, rollout.limits().hostPatterns());
    if (rollout.limits().convergedTimeout().isPresent()
        && chosen.size() > rollout.limits().connections()) {
      throw new Failure(
          "--converged-timeout waits for all %d hosts, but --cconns lets only %d connect; raise it, or use apply"
              .formatted(chosen.size(), rollout.limits().connections()));
    }
    return chosen;
  }

  private static List<SshTarget> limited(List<SshTarget> all, List<String> globs) throws Failure {
    Set<SshTarget> kept = new HashSet<>();
    for (String glob : globs) {
      String pattern = glob.replace("\\", "").toLowerCase(Locale.ROOT);
      List<SshTarget> matches =
          all.stream()
              .filter(it -> Glob.matches(pattern, it.name().toLowerCase(Locale.ROOT)))
              .toList();
      if (matches.isEmpty()) {
        String hint = Spelling.hint(glob, all.stream().map(SshTarget::name).toList());
        throw new Failure("--limit \"" + glob + "\" matches no host" + hint);
      }
      kept.addAll(matches);
    }
    return all.stream().filter(target -> globs.isEmpty() || kept.contains(target)).toList();
  }
}
