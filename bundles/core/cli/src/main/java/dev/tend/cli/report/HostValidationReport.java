package dev.tend.cli.report;

import dev.tend.api.graph.Problem;
import dev.tend.control.view.JsonViews;
import dev.tend.engine.internal.GraphExamination.HostResult;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What {@code validate --all-hosts} has found. A problem that hosts share is reported once. */
public record HostValidationReport(List<HostResult> results) {
  private static final int MOST_NAMES = 10;

  public boolean isValid() {
    return results.stream().allMatch(it -> it.problems().isEmpty());
  }

  /** Each problem, with the names of the hosts that have it. */
  public List<String> errors() {
    List<String> lines = new ArrayList<>();
    hostsByProblem().forEach((problem, hosts) -> lines.add(problem + " [" + describe(hosts) + "]"));
    return lines;
  }

  private Map<Problem, Set<String>> hostsByProblem() {
    Map<Problem, Set<String>> hosts = new LinkedHashMap<>();
    for (HostResult result : results) {
      for (Problem problem : result.problems()) {
        hosts.computeIfAbsent(problem, _ -> new LinkedHashSet<>()).add(result.host());
      }
    }
    return hosts;
  }

  private String describe(Set<String> hosts) {
    if (hosts.size() == results.size() && hosts.size() > MOST_NAMES) {
      return "on all " + hosts.size() + " hosts";
    }
    String names = String.join(", ", hosts.stream().limit(MOST_NAMES).toList());
    return "on "
        + names
        + (hosts.size() > MOST_NAMES ? " and " + (hosts.size() - MOST_NAMES) + " more" : "");
  }

  public String summary() {
    String hosts = results.size() + (results.size() == 1 ? " host" : " hosts");
    long invalid = results.stream().filter(it -> !it.problems().isEmpty()).count();
    long resources = results.stream().mapToLong(HostResult::resources).sum();
    return invalid > 0
        ? "not valid for " + invalid + " of " + hosts
        : "valid: " + hosts + ", " + resources + (resources == 1 ? " resource" : " resources");
  }

  public String json() {
    List<JsonObject> problems = new ArrayList<>();
    hostsByProblem()
        .forEach((it, hosts) -> problems.add(JsonViews.problem(it).with("hosts", hosts)));
    return JsonWriter.toText(
        JsonObject.of(
            "valid",
            isValid(),
            "error",
            isValid() ? JsonObject.NULL : String.join("\n", errors()),
            "problems",
            problems,
            "hosts",
            results.stream().map(HostValidationReport::host).toList()));
  }

  private static JsonObject host(HostResult result) {
    boolean valid = result.problems().isEmpty();
    return JsonObject.of(
        "name",
        result.host(),
        "valid",
        valid,
        "resources",
        valid ? result.resources() : JsonObject.NULL);
  }
}
