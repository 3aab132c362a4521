package dev.tend.resource.archive;

import dev.tend.api.Failure;
import dev.tend.api.Sha256;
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
import dev.tend.kit.PropertyHistory;
import dev.tend.kit.disk.FileOwnership;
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
 * Records what unpacking replaces, and puts it back. A key in the ledger is a folder, two slashes
 * and a name, since the resource may have had several folders over time.
 */
final class ArchiveUndo {
  private static final String SEPARATOR = "//";

  /** One name to put back. Its access is as {@link FileOwnership#encodeAccess} writes it. */
  private record Step(String name, TypeAndContent found, TypeAndContent before, String access) {
    boolean removesFirst() {
      return !found.equals(TypeAndContent.NOTHING)
          && (before.equals(TypeAndContent.NOTHING)
              || before.is(Status.Type.FOLDER) != found.is(Status.Type.FOLDER));
    }
  }

  private final Past past;
  private final Context context;
  private final ChecksumCache checksums;
  private final Map<Path, List<Step>> steps = new TreeMap<>();
  private final List<Path> edited = new ArrayList<>();
  private final List<Path> inUse = new ArrayList<>();

  ArchiveUndo(Past past, Context context, ChecksumCache checksums) {
    this.past = past;
    this.context = context;
    this.checksums = checksums;
  }

  /**
   * Adds the backups and the prior state. A repair has no prior state, since an undo must not bring
   * drift back.
   */
  static Change withPriorState(
      Change change, Path folder, FolderComparison comparison, boolean repair, Context context) {
    Map<String, String> prior = new HashMap<>();
    Map<String, String> left = new HashMap<>();
    List<Backup> backups = new ArrayList<>();
    String prefix = folder + SEPARATOR;
    comparison.stale().forEach(it -> left.put(prefix + it.name(), TypeAndContent.NOTHING.text()));
    comparison.toWrite().forEach(it -> left.put(prefix + it.name(), it.typeAndContent().text()));
    comparison
        .found()
        .forEach((name, found) -> {
          prior.put(prefix + name, found.access() + " " + found.typeAndContent().text());
          if (found.typeAndContent().is(Status.Type.FILE)) {
            long size = found.status().orElseThrow().size();
            backups.add(new Backup(prefix + name, size, () -> read(folder, name, context)));
          }
        });
    Change saving = change.withPrior(Value.Mapping.EMPTY).withBackups(backups);
    return repair || !context.isUndoable()
        ? saving
        : saving.withPriorOfParts(Value.Mapping.of(prior)).withLeft(Value.Mapping.of(left));
  }

  private static InputStream read(Path folder, String name, Context context) throws Failure {
    try (TargetFolder target = new TargetFolder(folder, context.machine().disk())) {
      return target.read(name);
    }
  }

  /** One edited file spares everything, because half of a program is of no use. */
  Finding check() throws IOException {
    Map<Path, TreeMap<String, String>> priors = new TreeMap<>();
    for (var prior : new PropertyHistory(past).prior().entrySet()) {
      String[] key = prior.getKey().split(SEPARATOR, 2);
      priors.computeIfAbsent(Path.of(key[0]), _ -> new TreeMap<>()).put(key[1], prior.getValue());
    }
    for (var prior : priors.entrySet()) {
      findSteps(prior.getKey(), prior.getValue());
    }
    if (!edited.isEmpty()) {
      return Finding.spared(
          edited.getFirst() + " is not as Tend left it, so nothing is taken away");
    }
    List<Diff> diffs = new ArrayList<>();
    for (var each : steps.entrySet()) {
      for (Step step : each.getValue()) {
        String before = step.before().equals(TypeAndContent.NOTHING) ? "nothing" : "as it was";
        diffs.add(Diff.of(each.getKey().resolve(step.name()).toString(), "unpacked", before));
      }
    }
    if (diffs.isEmpty()) {
      return inUse.isEmpty()
          ? Finding.inOrder()
          : Finding.spared(inUse.getFirst() + " holds other files");
    }
    return Finding.change(Verb.REMOVE, FolderComparison.abridged(diffs), this::run)
        .withPrior(Value.Mapping.EMPTY)
        .withFingerprint(Sha256.hex(steps.toString()));
  }

  private void findSteps(Path folder, SortedMap<String, String> priors) throws IOException {
    Map<String, String> left = new PropertyHistory(past).left();
    Set<String> removed = new HashSet<>();
    List<Step> list = new ArrayList<>();
    steps.put(folder, list);
    try (TargetFolder target = new TargetFolder(folder, context.machine().disk())) {
      for (var prior : priors.reversed().entrySet()) {
        String name = prior.getKey();
        String[] note = prior.getValue().split(" ", 2);
        TypeAndContent before = new TypeAndContent(note[1]);
        TargetFolder.Found there = target.examine(name, checksums);
        TypeAndContent found = there.typeAndContent();
        if ((found.equals(before) && there.access().equals(note[0]))
            || context.declares(Uid.path(folder.resolve(name)))) {
          continue;
        }
        if (!found.text().equals(left.get(folder + SEPARATOR + name))) {
          if (!found.equals(TypeAndContent.NOTHING) && !found.equals(before)) {
            edited.add(folder.resolve(name));
          }
        } else if (!before.is(Status.Type.FOLDER) && !removed.containsAll(target.children(name))) {
          inUse.add(folder.resolve(name));
        } else {
          list.add(new Step(name, found, before, note[0]));
          if (before.equals(TypeAndContent.NOTHING)) {
            removed.add(name);
          }
        }
      }
    }
  }

  private void run() throws IOException, InterruptedException {
    for (var each : steps.entrySet()) {
      try (TargetFolder target = new TargetFolder(each.getKey(), context.machine().disk())) {
        for (Step step : each.getValue()) {
          if (step.removesFirst()) {
            target.remove(step.name());
          }
        }
        for (Step step : each.getValue().reversed()) {
          restore(target, each.getKey(), step);
        }
        target.sync();
      }
      UnpackManifest.stateFile(context, each.getKey()).delete();
    }
    if (!inUse.isEmpty()) {
      context.log().warn(inUse.getFirst() + " stays, since it holds other files");
    }
  }

  private void restore(TargetFolder target, Path folder, Step step)
      throws IOException, InterruptedException {
    if (step.before().is(Status.Type.FOLDER)) {
      target.makeFolder(step.name(), FileOwnership.decodeAccess(step.access()));
    } else if (step.before().is(Status.Type.LINK)) {
      target.makeLink(
          step.name(), step.before().content(), FileOwnership.decodeAccess(step.access()));
    } else if (step.before().is(Status.Type.FILE)) {
      String lost = "the ledger has lost the earlier " + folder.resolve(step.name());
      try (InputStream old =
              past.backup(folder + SEPARATOR + step.name()).orElseThrow(() -> new Failure(lost));
          Draft draft = target.draft(step.name(), old, FileOwnership.decodeAccess(step.access()))) {
        draft.commit();
      }
    }
  }
}
