package dev.tend.engine.compile;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Uid;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.KindRegistry;
import dev.tend.engine.bind.MetaParameters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The collected resources of one compiled graph. No export can refuse the graph: one that is
 * unusable is skipped, and those that clash fail.
 */
final class CollectedResources {
  /** A collected resource. */
  record Item(ExportSelection pick, Step step) {}

  final ExportSelector selector;
  final Map<ResourceId, Item> items = new LinkedHashMap<>();

  /** Resources of which some export is not applied as it stands. */
  final Set<ResourceId> withProblems = new HashSet<>();

  /** What exports clash over. It has no owner, but is not free. */
  final Set<Uid> contested = new HashSet<>();

  private final KindRegistry kinds;
  private final List<String> skipped = new ArrayList<>();

  /** Exports that are unusable or that clash, and that can own nothing outside these folders. */
  private final Map<ResourceId, List<Uid>> confined = new HashMap<>();

  private boolean partial;
  private boolean anyUnusable;

  CollectedResources(ExportSelector selector, KindRegistry kinds) {
    this.selector = selector;
    this.kinds = kinds;
  }

  List<String> skipped() {
    return List.copyOf(skipped);
  }

  /** Whether an export could not be understood, so that nobody can tell what it owns. */
  boolean isPartial() {
    return partial;
  }

  /** Whether an export is skipped for another reason than that this host's graph overrides it. */
  boolean hasUnusable() {
    return anyUnusable;
  }

  /**
   * Whether all that this unusable export may own lies in the {@link #foldersOfUnusableExports}.
   */
  boolean isConfined(ResourceId id) {
    return confined.containsKey(id);
  }

  /** The folders in which an unusable export may own anything. */
  Set<Uid> foldersOfUnusableExports() {
    Set<Uid> folders = new HashSet<>();
    confined.values().forEach(folders::addAll);
    return folders;
  }

  /** Collects all that there is. An earlier harvest's steps are used again where they still fit. */
  void collectAll(Map<ResourceId, Step> local, @Nullable CollectedResources earlier)
      throws InterruptedException {
    Map<ResourceId, ExportSelection> picks = new LinkedHashMap<>();
    for (ResourceId id : selector.ids()) {
      ExportSelection selection = selector.select(id);
      Declaration declared = selection.declared();
      Step rival = local.get(id);
      selection.skipped().forEach(why -> skip(id, why, true));
      if (declared != null && rival == null) {
        picks.put(id, selection);
      } else if (declared != null && rival != null && !rival.isDeclaredAs(declared)) {
        skip(
            id,
            ExportSelection.skipMessage(id, selection.host(), "this host declares it differently"),
            false);
      }
    }
    Map<Uid, Step> owners = new HashMap<>();
    local.values().forEach(step -> step.uids().owned().forEach(uid -> owners.put(uid, step)));
    for (Item item : bind(picks, earlier)) {
      admit(item, owners);
    }
  }

  /** Gives those that the kinds accept. */
  List<Item> bind(Map<ResourceId, ExportSelection> picks, @Nullable CollectedResources earlier)
      throws InterruptedException {
    Map<ResourceId, KindBinder.Result> results = new HashMap<>();
    List<Declaration> unbound = new ArrayList<>();
    for (ExportSelection selection : picks.values()) {
      Declaration declared = Objects.requireNonNull(selection.declared());
      Item old = earlier == null ? null : earlier.items.get(declared.id());
      InstalledKind<?> kind = old == null ? null : old.step.kind();
      if (old != null && kind != null && kinds.isCurrent(kind) && old.step.isDeclaredAs(declared)) {
        results.put(declared.id(), new KindBinder.Result(old.step, List.of(), Optional.empty()));
      } else {
        unbound.add(declared);
      }
    }
    KindBinder.bindAll(unbound, kinds, Set.of()).forEach(one -> results.put(one.step().id(), one));
    List<Item> accepted = new ArrayList<>();
    picks.forEach((id, selection) -> {
      KindBinder.Result result = Objects.requireNonNull(results.get(id));
      Step step = result.step();
      SharingRules.secretFieldIn(step)
          .or(() -> ExportConfinement.of(selection.collects()).flatMap(it -> it.violationBy(step)))
          .or(() -> SharingRules.relativePathIn(step).map(Problem::message))
          .or(() -> result.problems().stream().findFirst().map(Problem::message))
          .ifPresentOrElse(
              why -> skip(id, ExportSelection.skipMessage(id, selection.host(), why), true),
              () -> accepted.add(new Item(selection, step)));
    });
    return accepted;
  }

  private void admit(Item item, Map<Uid, Step> owners) {
    ResourceId id = item.step.id();
    String clash = item.pick.clash();
    if (clash != null) {
      fail(item, clash);
      return;
    }
    for (Uid uid : item.step.uids().owned()) {
      Step owner = owners.get(uid);
      if (owner != null) {
        resolveClash(item, owner, "the " + uid.scheme() + " " + uid.key());
        return;
      }
    }
    item.step.uids().owned().forEach(uid -> owners.put(uid, item.step));
    items.put(id, item);
  }

  private void resolveClash(Item item, Step owner, String thing) {
    ResourceId id = item.step.id();
    Item rival = items.get(owner.id());
    if (rival == null) {
      String why = "this host's " + owner.id() + " manages " + thing;
      skip(id, ExportSelection.skipMessage(id, item.pick.host(), why), false);
    } else {
      String why =
          "%s from %s and %s from %s both manage %s; change one"
              .formatted(owner.id(), rival.pick.host(), id, item.pick.host(), thing);
      fail(rival, why);
      fail(item, why);
    }
  }

  private void fail(Item item, String why) {
    Step step = item.step;
    withProblems.add(step.id());
    contested.addAll(step.uids().owned());
    var _ = confine(step.id());
    // With no kind, it is never taken for a step that can be used again.
    items.put(
        step.id(),
        new Item(item.pick, new Step.Broken(step.declared(), MetaParameters.DEFAULT, null, why)));
  }

  private void skip(ResourceId id, String why, boolean ownsTheUnknown) {
    withProblems.add(id);
    skipped.add(why);
    anyUnusable |= ownsTheUnknown;
    partial |= ownsTheUnknown && !confine(id);
  }

  /** An exporter that is confined to a folder must not be able to stop removals elsewhere. */
  private boolean confine(ResourceId id) {
    List<Uid> folders = selector.foldersOf(id);
    if (folders.isEmpty()
        || kinds.findUsable(id.kind()).filter(InstalledKind::isConfinable).isEmpty()) {
      return false;
    }
    confined.put(id, folders);
    return true;
  }
}
