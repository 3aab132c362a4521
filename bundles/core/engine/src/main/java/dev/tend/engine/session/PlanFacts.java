package dev.tend.engine.session;

import dev.tend.api.Failure;
import dev.tend.engine.Observer;
import dev.tend.engine.Plan;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.record.SelfHealingHistory;
import dev.tend.engine.schedule.CheckResult;
import dev.tend.engine.spi.Ledger;
import dev.tend.engine.spi.Plugins;
import dev.tend.engine.world.sync.LazyWorldLink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** What must be the same when a saved plan is applied, each under the words that name it. */
final class PlanFacts {
  private final Map<String, String> facts = new HashMap<>();
  private final Plugins plugins;

  /** Make it first, so that a Tend that runs meanwhile can only make the plan seem out of date. */
  PlanFacts(EngineServices engine, Path prefix, WorldChoice world) throws Failure {
    plugins = engine.catalog().plugins();
    facts.put("the prefix", prefix.toString());
    facts.put("the machine", machineId());
    if (world.isLocal()) {
      // Had the prefix joined a cluster first, the same command would have planned in that.
      String remembered = String.join(" ", LazyWorldLink.sharedWorldsIn(prefix));
      facts.put("the World that the prefix remembers", remembered);
    }
    try (Ledger ledger = engine.ledgers().open(prefix)) {
      // The session warns of a damaged history.
      SelfHealingHistory history =
          new SelfHealingHistory(ledger.history(), true, new Observer() {});
      facts.put("the ledger", ledger.stamp() + " " + history.lastEvent());
    }
  }

  /** All the facts, with those that only the pass could tell. */
  Map<String, String> with(List<CheckResult> results, List<Plan.Export> exports, String hostname) {
    for (CheckResult result : results) {
      String kind = result.outcome().id().kind();
      facts.computeIfAbsent("the version of the kind " + kind, _ -> plugins.versionOf(kind));
    }
    facts.put("this host's name", hostname);
    facts.put(
        "what this host exports",
        exports.stream().map(one -> one.verb() + " " + one.id()).collect(Collectors.joining("\n")));
    return facts;
  }

  /** A hash, since the id itself is confidential. */
  private static String machineId() {
    try {
      return UUID.nameUUIDFromBytes(Files.readAllBytes(Path.of("/etc/machine-id"))).toString();
    } catch (IOException none) {
      return "";
    }
  }
}
