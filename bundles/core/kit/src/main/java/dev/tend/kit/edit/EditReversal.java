package dev.tend.kit.edit;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.kit.CompositeChanges;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Takes back a resource's edits of one file, one after another.
 *
 * @param earlier the text before the resource first changed the file
 */
record EditReversal(Path path, List<? extends TextEdit> edits, Bytes earlier) {
  /** What the engine puts in a backup in place of a secret. */
  private static final String MASK = "(secret)";

  /** Skips each edit that cannot be taken back, and adds the reason to the set. */
  TextEdit.Result revert(Bytes original, Set<String> spared) throws Failure, InterruptedException {
    Bytes text = original;
    Change.Verb verb = Change.Verb.UPDATE;
    List<Diff> diffs = new ArrayList<>();
    for (TextEdit edit : edits) {
      TextEdit.Result result = edit.revert(text, earlier).orElse(null);
      if (result == null) {
        spared.add("its part of " + path + " is not as Tend left it");
      } else if (result.text().lossyText().contains(MASK) && !text.lossyText().contains(MASK)) {
        spared.add("its part of " + path + " held a secret before, which Tend has not kept");
      } else if (!result.diffs().isEmpty()) {
        verb = diffs.isEmpty() || verb == result.verb() ? result.verb() : Change.Verb.UPDATE;
        diffs.addAll(result.diffs());
        text = result.text();
      }
    }
    return new TextEdit.Result(verb, text, diffs);
  }

  /** The revision for the action. It fails if more must be spared than the check has reported. */
  FileRewriter.Revision sparingOnly(Set<String> reported) {
    return text -> {
      Set<String> spared = new HashSet<>();
      TextEdit.Result result = revert(text, spared);
      spared.removeAll(reported);
      if (!spared.isEmpty()) {
        throw new Failure(String.join("; ", spared)).untouched();
      }
      return result;
    };
  }

  /** One finding for an undo. What is spared stops no other part, but is always reported. */
  static Finding combine(List<Finding> findings, Set<String> spared, Log log) {
    Finding all = CompositeChanges.inSequence(findings.toArray(Finding[]::new));
    String reasons = String.join("; ", spared);
    if (!spared.isEmpty() && all instanceof Change change) {
      List<Diff> diffs = List.of(Diff.of("spare", Optional.empty(), reasons));
      Action warn = () -> log.warn("not all was undone: " + reasons);
      return CompositeChanges.inSequence(change, Finding.change(change.verb(), diffs, warn));
    }
    return !spared.isEmpty() && all instanceof Finding.InOrder ? Finding.spared(reasons) : all;
  }
}
