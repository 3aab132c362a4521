package dev.tend.kit;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Batch;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** For a resource that has several parts, such as a setting and the file that makes it last. */
public final class CompositeChanges {
  private CompositeChanges() {}

  /**
   * One finding for all: the first that is neither in order nor a change, or else the changes, made
   * in turn. All that they describe is kept. The first change that can join a batch still does,
   * with the others made before and after that batch.
   */
  public static Finding inSequence(Finding... findings) {
    List<Change> changes = new ArrayList<>();
    for (Finding finding : findings) {
      if (finding instanceof Change change) {
        changes.add(change);
      } else if (!(finding instanceof Finding.InOrder)) {
        return finding;
      }
    }
    if (changes.isEmpty()) {
      return Finding.inOrder();
    }
    return changes.size() == 1 ? changes.getFirst() : merge(changes, changes);
  }

  /**
   * The same finding, with a further step at the end of its action if it has one. In a batch, steps
   * that are equal run once.
   */
  public static Finding followedBy(Finding finding, Action step) {
    return finding instanceof Change change
        ? merge(List.of(change), List.of(change, Finding.change(change.verb(), List.of(), step)))
        : finding;
  }

  /** The first list says what the change is, and the second what it does. */
  private static Change merge(List<Change> described, List<Change> made) {
    Change.Verb first = described.getFirst().verb();
    List<Action> actions = made.stream().map(Change::action).toList();
    Change all =
        Finding.change(
                described.stream().allMatch(it -> it.verb() == first) ? first : Change.Verb.UPDATE,
                described.stream().flatMap(it -> it.diffs().stream()).toList(),
                () -> SequencedBatch.runInSequence(actions))
            .withFingerprint(fingerprintOf(described))
            .withPrior(mergeMappings(described, Change::prior))
            .withPriorOfParts(mergeMappings(described, Change::priorOfParts))
            .withLeft(mergeMappings(described.reversed(), Change::left))
            .withBackups(described.stream().flatMap(it -> it.backups().stream()).toList());
    // If any part repairs drift, so does the whole.
    if (described.stream().allMatch(Change::isAlways)) {
      all = all.always();
    }
    if (described.stream().anyMatch(Change::waitsForPackages)) {
      all = all.waitingForPackages();
    }
    if (described.stream().noneMatch(Change::notifies)) {
      all = all.withoutNotifying();
    }
    for (int at = 0; at < made.size(); at++) {
      Batch.Member<?> member = made.get(at).batchMember().orElse(null);
      if (member != null) {
        return SequencedBatch.join(
            all, actions.subList(0, at), member, actions.subList(at + 1, actions.size()));
      }
    }
    return all;
  }

  private static String fingerprintOf(List<Change> changes) {
    List<String> all = changes.stream().map(Change::fingerprint).toList();
    return all.size() == 1 ? all.getFirst() : all.toString();
  }

  /** Where several have a key, the first wins. */
  private static Value.Mapping mergeMappings(
      List<Change> changes, Function<Change, Value.Mapping> part) {
    Map<String, Value.Entry> entries = new LinkedHashMap<>();
    for (Change change : changes) {
      part.apply(change).entries().forEach(entry -> entries.putIfAbsent(entry.key(), entry));
    }
    return new Value.Mapping(List.copyOf(entries.values()), Place.NOWHERE);
  }
}
