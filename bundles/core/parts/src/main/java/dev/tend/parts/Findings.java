package dev.tend.parts;

import dev.tend.api.Failure;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Finding;
import java.util.ArrayList;
import java.util.List;

/** For a resource that has several parts, such as a setting and the file that makes it last. */
public final class Findings {
  private Findings() {}

  /**
   * One finding for all: the first that is unknown or spared, or else the changes, made in turn.
   * They keep their diffs, fingerprints, prior states and backups.
   */
  public static Finding inTurn(Finding... findings) {
    List<Change> changes = new ArrayList<>();
    for (Finding finding : findings) {
      if (finding instanceof Change change) {
        changes.add(change);
      } else if (!(finding instanceof Finding.InOrder)) {
        return finding;
      }
    }
    if (changes.size() < 2) {
      return changes.isEmpty() ? Finding.inOrder() : changes.getFirst();
    }
    Change.Verb first = changes.getFirst().verb();
    return Finding.change(
            changes.stream().allMatch(it -> it.verb() == first) ? first : Change.Verb.UPDATE,
            changes.stream().flatMap(it -> it.diffs().stream()).toList(),
            () -> make(changes))
        .withFingerprint(changes.stream().map(Change::fingerprint).toList().toString())
        .withPrior(
            new Value.Mapping(
                changes.stream().flatMap(it -> it.prior().entries().stream()).toList(),
                Place.NOWHERE))
        .withBackups(changes.stream().flatMap(it -> it.backups().stream()).toList());
  }

  /** The same finding, with a further step at the end of its action if it has one. */
  public static Finding followed(Finding finding, Action step) {
    return finding instanceof Change change
        ? inTurn(change, Finding.change(change.verb(), List.of(), step))
        : finding;
  }

  private static void make(List<Change> changes) throws Exception {
    changes.getFirst().action().run();
    try {
      for (Change change : changes.subList(1, changes.size())) {
        change.action().run();
      }
    } catch (Failure failure) {
      // It may promise that nothing was changed, which is no longer so.
      throw new Failure(failure.message(), failure.detail());
    }
  }
}
