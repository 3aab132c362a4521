package dev.tend.resource.archive;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Change.Verb;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Status;
import dev.tend.kit.Checksum;
import dev.tend.kit.Notes;
import dev.tend.kit.Ownership;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Notes what unpacking replaces, and puts it back. A key is a folder, two slashes and a name, since
 * the resource may have had several folders over time.
 */
final class Undo {
  private static final String BETWEEN = "//";

  /** One name to put back. Its access is as {@link Ownership#note} writes it. */
  private record Step(String name, Shape found, Shape before, String access) {}

  private final Past past;
  private final Context context;
  private final Checksums checksums;
  private final Map<Path, List<Step>> steps = new TreeMap<>();
  private final List<Path> edited = new ArrayList<>();
  private final List<Path> inUse = new ArrayList<>();

  Undo(Past past, Context context, Checksums checksums) {
    this.past = past;
    this.context = context;
    this.checksums = checksums;
  }

  /** What a repair finds is drift, which must not come back. */
  static Change noting(Change change, Path folder, Survey survey, boolean repair, Context context) {
    Map<String, String> prior = new HashMap<>();
    Map<String, String> left = new HashMap<>();
    List<Backup> backups = new ArrayList<>();
    survey.stale().forEach(item -> left.put(folder + BETWEEN + item.name(), Shape.NOTHING.text()));
    survey.lacking().forEach(item -> left.put(folder + BETWEEN + item.name(), item.shape().text()));
    survey
        .found()
        .forEach((name, found) -> {
          String key = folder + BETWEEN + name;
          prior.put(
              key, found.status().map(Ownership::note).orElse("") + " " + found.shape().text());
          if (found.shape().is(Status.Type.FILE)) {
            backups.add(
                new Backup(
                    key, found.status().orElseThrow().size(), () -> read(folder, name, context)));
          }
        });
    Change saving = change.withPrior(Value.Mapping.EMPTY).withBackups(backups);
    return repair || !context.isUndoable()
        ? saving
        : saving.withPriorOfParts(Value.Mapping.of(prior)).withLeft(Value.Mapping.of(left));
  }

  private static InputStream read(Path folder, String name, Context context) throws Failure {
    try (Tree tree = new Tree(folder, context.machine().disk())) {
      return tree.read(name);
    }
  }

  /** Half of a program is no use to anyone, so one edited file spares all. */
  Finding check() throws IOException {
    Map<Path, TreeMap<String, String>> priors = new TreeMap<>();
    Notes.of(past.prior())
        .forEach((key, note) -> {
          int at = key.indexOf(BETWEEN);
          priors
              .computeIfAbsent(Path.of(key.substring(0, at)), _ -> new TreeMap<>())
              .put(key.substring(at + BETWEEN.length()), note);
        });
    for (var prior : priors.entrySet()) {
      survey(prior.getKey(), prior.getValue());
    }
    if (!edited.isEmpty()) {
      return Finding.spared(
          edited.getFirst() + " is not as Tend left it, so nothing is taken away");
    }
    List<Diff> diffs = new ArrayList<>();
    steps.forEach((folder, list) ->
        list.forEach(step ->
            diffs.add(
                Diff.of(
                    folder.resolve(step.name()).toString(),
                    "unpacked",
                    step.before().equals(Shape.NOTHING) ? "nothing" : "as it was"))));
    if (diffs.isEmpty()) {
      return inUse.isEmpty()
          ? Finding.inOrder()
          : Finding.spared(inUse.getFirst() + " holds other files");
    }
    return Finding.change(Verb.REMOVE, Survey.abridged(diffs), this::run)
        .withPrior(Value.Mapping.EMPTY)
        .withFingerprint(Checksum.sha256(Bytes.utf8(steps.toString())).hex());
  }

  private void survey(Path folder, SortedMap<String, String> priors) throws IOException {
    Map<String, String> left = Notes.of(past.left());
    Set<String> going = new HashSet<>();
    List<Step> list = new ArrayList<>();
    steps.put(folder, list);
    try (Tree tree = new Tree(folder, context.machine().disk())) {
      for (var prior : priors.reversed().entrySet()) {
        String name = prior.getKey();
        String[] note = prior.getValue().split(" ", 2);
        Shape before = new Shape(note[1]);
        Tree.Found there = tree.look(name, checksums);
        Shape found = there.shape();
        if ((found.equals(before) && there.status().map(Ownership::note).orElse("").equals(note[0]))
            || context.declares(Uid.path(folder.resolve(name)))) {
          continue;
        }
        if (!found.text().equals(left.get(folder + BETWEEN + name))) {
          if (!found.equals(Shape.NOTHING) && !found.equals(before)) {
            edited.add(folder.resolve(name));
          }
        } else if (!before.is(Status.Type.FOLDER) && !going.containsAll(tree.children(name))) {
          inUse.add(folder.resolve(name));
        } else {
          list.add(new Step(name, found, before, note[0]));
          if (before.equals(Shape.NOTHING)) {
            going.add(name);
          }
        }
      }
    }
  }

  private void run() throws IOException, InterruptedException {
    for (var each : steps.entrySet()) {
      try (Tree tree = new Tree(each.getKey(), context.machine().disk())) {
        for (Step step : each.getValue()) {
          if (step.before().equals(Shape.NOTHING)
              || step.before().is(Status.Type.FOLDER) != step.found().is(Status.Type.FOLDER)) {
            removeIfThere(tree, step);
          }
        }
        for (Step step : each.getValue().reversed()) {
          restore(tree, each.getKey(), step);
        }
        tree.sync();
      }
      Manifest.delete(context, each.getKey());
    }
    if (!inUse.isEmpty()) {
      context.log().warn(inUse.getFirst() + " stays, since it holds other files");
    }
  }

  private static void removeIfThere(Tree tree, Step step) throws Failure {
    if (!step.found().equals(Shape.NOTHING)) {
      tree.remove(step.name());
    }
  }

  private void restore(Tree tree, Path folder, Step step) throws IOException, InterruptedException {
    if (step.before().is(Status.Type.FOLDER)) {
      tree.makeFolder(step.name(), Ownership.fromNote(step.access()));
    } else if (step.before().is(Status.Type.LINK)) {
      tree.makeLink(step.name(), step.before().content(), Ownership.fromNote(step.access()));
    } else if (step.before().is(Status.Type.FILE)) {
      try (InputStream old =
              past.backup(folder + BETWEEN + step.name())
                  .orElseThrow(() ->
                      new Failure(
                          "the ledger has lost the earlier " + folder.resolve(step.name())));
          Draft draft = tree.draft(step.name(), old, Ownership.fromNote(step.access()))) {
        draft.commit();
      }
    }
  }
}
