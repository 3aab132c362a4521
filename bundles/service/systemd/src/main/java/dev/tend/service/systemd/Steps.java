package dev.tend.service.systemd;

import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gathers the parts of one change, to be made in the order in which they were added. */
public final class Steps {
  private final List<Diff> diffs = new ArrayList<>();
  private final List<Action> actions = new ArrayList<>();
  private final Map<String, String> prior = new LinkedHashMap<>();
  private final Map<String, String> left = new LinkedHashMap<>();

  public void add(Diff diff, Action action) {
    diffs.add(diff);
    actions.add(action);
  }

  /** Adds what is not worth showing, and is needless if nothing else is done. */
  public void add(Action action) {
    actions.add(action);
  }

  /** Notes for an undo what was found, and what will be left. */
  public void remember(String key, String found, String wanted) {
    prior.put(key, found);
    left.put(key, wanted);
  }

  public boolean isEmpty() {
    return diffs.isEmpty();
  }

  public Finding finding() {
    return isEmpty() ? Finding.inOrder() : change(Change.Verb.UPDATE);
  }

  /** It waits for package transactions, whose scripts stop, start, enable and mask units. */
  public Change change(Change.Verb verb) {
    Action all =
        () -> {
          for (Action action : actions) {
            action.run();
          }
        };
    return Finding.change(verb, diffs, all)
        .withFingerprint(
            diffs.stream().map(it -> it.field() + "=" + it.found()).toList() + "" + prior)
        .withPrior(Value.Mapping.of(prior))
        .withLeft(Value.Mapping.of(left))
        .waitingForPackages();
  }

  /** Reads back what was remembered, from either side of a {@link Past}. */
  public static Optional<String> recall(Value.Mapping side, String key) {
    return side.get(key).map(Value::toString);
  }
}
