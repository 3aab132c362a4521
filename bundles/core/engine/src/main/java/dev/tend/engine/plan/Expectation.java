package dev.tend.engine.plan;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Change;
import dev.tend.engine.Outcome;
import dev.tend.engine.compile.Removal;
import dev.tend.engine.schedule.CheckResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What a saved plan shows for one resource that is not simply in order.
 *
 * @param removal the number of the record, if it is undone; otherwise empty
 * @param fingerprint a digest of what was found and of what is wanted
 */
public record Expectation(ResourceId id, String removal, String action, String fingerprint) {
  static List<Expectation> of(List<CheckResult> sightings, Seal seal) {
    return sightings.stream().filter(CheckResult::needsWork).map(one -> of(one, seal)).toList();
  }

  private static Expectation of(CheckResult result, Seal seal) {
    Removal removal = result.step().removal();
    return new Expectation(
        result.outcome().id(),
        removal == null ? "" : Long.toString(removal.memo().number()),
        wordFor(result.outcome()),
        seal.of(
            result.fingerprint() + result.withheld() + seal.of(result.step().declared().fields())));
  }

  static String wordFor(Outcome outcome) {
    return switch (outcome.result()) {
      case CHANGED -> outcome.verb().orElse(Change.Verb.UPDATE).name().toLowerCase(Locale.ROOT);
      case UNCHANGED -> "leave";
      case UNKNOWN -> "decide";
      case FAILED, SKIPPED -> "fail";
    };
  }

  /** Says how each resource differs from what was shown. */
  static List<String> differences(List<Expectation> shown, List<Expectation> now) {
    Map<List<Object>, Expectation> left = new LinkedHashMap<>();
    shown.forEach(one -> left.put(List.of(one.id, one.removal), one));
    List<String> differences = new ArrayList<>();
    for (Expectation found : now) {
      Expectation planned = left.remove(List.of(found.id, found.removal));
      if (planned == null) {
        differences.add(
            found.id + " was not in the plan, and Tend would now " + found.action + " it");
      } else if (!planned.equals(found)) {
        differences.add(found.id + " has changed");
      }
    }
    left.values().forEach(planned -> differences.add(planned.id + " no longer needs its change"));
    return differences;
  }
}
