package dev.tend.engine.plan;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Change;
import dev.tend.engine.Outcome;
import dev.tend.engine.compile.StepKey;
import dev.tend.engine.schedule.CheckResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What a saved plan shows for one resource that is not simply in order.
 *
 * @param undoRecord the number of the record, if the change is an undo; otherwise empty
 * @param fingerprint a digest of what was found and of what is wanted
 */
public record ExpectedChange(ResourceId id, String undoRecord, String action, String fingerprint) {
  static List<ExpectedChange> of(List<CheckResult> results, PlanDigest digest) {
    return results.stream().filter(CheckResult::needsWork).map(one -> of(one, digest)).toList();
  }

  private static ExpectedChange of(CheckResult result, PlanDigest digest) {

    return new ExpectedChange(
        result.outcome().id(),
        result.step().key() instanceof StepKey.Undo(long number) ? Long.toString(number) : "",
        actionOf(result.outcome()),
        digest.of(
            result.fingerprint()
                + result.withheld()
                + digest.of(result.step().declared().fields())));
  }

  static ExpectedChange read(PlanObject saved) throws Failure {
    return new ExpectedChange(
        saved.id("resource"),
        saved.text("record"),
        saved.text("action"),
        saved.text("fingerprint"));
  }

  Value.Mapping write() {
    return PlanObject.of(
        "resource", id, "record", undoRecord, "action", action, "fingerprint", fingerprint);
  }

  static String actionOf(Outcome outcome) {
    return switch (outcome.result()) {
      case CHANGED -> outcome.verb().orElse(Change.Verb.UPDATE).name().toLowerCase(Locale.ROOT);
      case UNCHANGED -> "leave";
      case UNKNOWN -> "decide";
      case FAILED, SKIPPED -> "fail";
    };
  }

  /** Says how each resource differs from what was shown. */
  static List<String> differences(List<ExpectedChange> shown, List<ExpectedChange> now) {
    Map<List<Object>, ExpectedChange> left = new LinkedHashMap<>();
    shown.forEach(one -> left.put(List.of(one.id, one.undoRecord), one));
    List<String> differences = new ArrayList<>();
    for (ExpectedChange found : now) {
      ExpectedChange planned = left.remove(List.of(found.id, found.undoRecord));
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
