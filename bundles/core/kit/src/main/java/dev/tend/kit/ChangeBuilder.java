package dev.tend.kit;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Compares the properties of one thing with what is wanted, and builds the one {@link Change} that
 * mends all that differ. The change also stores what an undo needs, which {@link PropertyHistory}
 * reads back.
 *
 * {@snippet :
 * return new ChangeBuilder()
 *     .compare("zone", clock.zone(), want.zone(), () -> clock.setZone(want.zone()))
 *     .compare("server", clock.server(), want.server(), () -> clock.setServer(want.server()))
 *     .finding();
 * }
 *
 * <p>The actions run in the order in which they were added. The first that throws ends the change
 * with its exception, so only one that follows no other change of the machine may say that it is
 * {@linkplain Failure#untouched untouched}.
 */
public final class ChangeBuilder {
  private final List<Diff> diffs = new ArrayList<>();
  private final List<Action> actions = new ArrayList<>();
  private final List<Backup> backups = new ArrayList<>();
  private final Map<String, Object> prior = new LinkedHashMap<>();
  private final Map<String, Object> left = new LinkedHashMap<>();
  private boolean waitsForPackages;

  /**
   * If the two values differ, {@linkplain #add(Diff, Action) adds} the diff and the action, and
   * {@linkplain #remember remembers} both values. Empty text is shown as a value that is not set.
   */
  public ChangeBuilder compare(String property, String found, String wanted, Action action) {
    return found.equals(wanted)
        ? this
        : add(Diff.of(property, unlessEmpty(found), unlessEmpty(wanted)), action)
            .remember(property, found, wanted);
  }

  /** Adds a difference, and the action that mends it. */
  public ChangeBuilder add(Diff diff, Action action) {
    return add(diff).add(action);
  }

  /** Adds a difference that another of the actions mends. */
  public ChangeBuilder add(Diff diff) {
    diffs.add(diff);
    return this;
  }

  /** Adds an action that is not shown. It runs only if there is a difference too. */
  public ChangeBuilder add(Action action) {
    actions.add(action);
    return this;
  }

  /**
   * Stores for an undo what was found and what the change will leave, as {@link Value#of} converts
   * them. The ledger shows these values, so put a secret into a {@linkplain #backUp backup}.
   */
  public ChangeBuilder remember(String property, Object found, Object wanted) {
    prior.put(property, found);
    left.put(property, wanted);
    return this;
  }

  /** Stores content that the change destroys, for {@link PropertyHistory#backup}. */
  public ChangeBuilder backUp(String property, Bytes content) {
    // The ledger keeps a backup only as long as it has a prior value of the same name.
    prior.putIfAbsent(property, "backed up");
    backups.add(new Backup(property, content.size(), content::stream));
    return this;
  }

  /** Makes the change {@linkplain Change#waitingForPackages wait for package transactions}. */
  public ChangeBuilder waitingForPackages() {
    waitsForPackages = true;
    return this;
  }

  /** Whether no difference has been added. */
  public boolean isEmpty() {
    return diffs.isEmpty();
  }

  /** An update, or "in order" if there is no difference. */
  public Finding finding() {
    return isEmpty() ? Finding.inOrder() : change(Change.Verb.UPDATE);
  }

  /** The change of a thing that may come or go, with the verb that fits. */
  public Change change(boolean exists, boolean shouldExist) {
    if (exists == shouldExist) {
      return change(Change.Verb.UPDATE);
    }
    return change(shouldExist ? Change.Verb.CREATE : Change.Verb.REMOVE);
  }

  /** The change. Its fingerprint covers all that was found, whether shown or only remembered. */
  public Change change(Change.Verb verb) {
    List<Action> steps = List.copyOf(actions);
    Action all =
        () -> {
          for (Action step : steps) {
            step.run();
          }
        };
    Change change =
        Finding.change(verb, diffs, all)
            .withFingerprint(
                diffs.stream().map(it -> it.field() + "=" + it.found()).toList() + "" + prior)
            .withPrior(Value.Mapping.of(prior))
            .withLeft(Value.Mapping.of(left))
            .withBackups(backups);
    return waitsForPackages ? change.waitingForPackages() : change;
  }

  private static Optional<String> unlessEmpty(String value) {
    return value.isEmpty() ? Optional.empty() : Optional.of(value);
  }
}
