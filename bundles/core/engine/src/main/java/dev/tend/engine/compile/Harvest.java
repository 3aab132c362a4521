package dev.tend.engine.compile;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Uid;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.Meta;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The collected resources of one compiled graph. No export can refuse the graph: one that is
 * unusable is skipped, and those that clash fail.
 */
final class Harvest {
  /** A collected resource. */
  record Crop(Pick pick, Step step) {}

  final Picker picker;
  final Map<ResourceId, Crop> crops = new LinkedHashMap<>();

  /** Resources of which some export is not applied as it stands. */
  final Set<ResourceId> troubled = new HashSet<>();

  /** What exports clash over. It has no owner, but is not free. */
  final Set<Uid> contested = new HashSet<>();

  private final Kinds kinds;
  private final List<String> skipped = new ArrayList<>();

  /** Exports that are unusable or that clash, and that can own nothing outside these folders. */
  private final Map<ResourceId, List<Uid>> confined = new HashMap<>();

  private boolean partial;
  private boolean anyUnusable;

  Harvest(Picker picker, Kinds kinds) {
    this.picker = picker;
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

  /** Whether all that this unusable export may own lies in the {@link #foldersInDoubt}. */
  boolean isConfined(ResourceId id) {
    return confined.containsKey(id);
  }

  /** The folders in which an unusable export may own anything. */
  Set<Uid> foldersInDoubt() {
    Set<Uid> folders = new HashSet<>();
    confined.values().forEach(folders::addAll);
    return folders;
  }

  /** Collects all that there is. An earlier harvest's steps are used again where they still fit. */
  void gather(Map<ResourceId, Step> local, @Nullable Harvest earlier) throws InterruptedException {
    Map<ResourceId, Pick> picks = new LinkedHashMap<>();
    for (ResourceId id : picker.ids()) {
      Pick pick = picker.pick(id);
      Declaration declared = pick.declared();
      Step rival = local.get(id);
      pick.skipped().forEach(why -> skip(id, why, true));
      if (declared != null && rival == null) {
        picks.put(id, pick);
      } else if (declared != null && rival != null && !rival.isDeclaredAs(declared)) {
        skip(id, Pick.skipping(id, pick.host(), "this host declares it differently"), false);
      }
    }
    Map<Uid, Step> owners = new HashMap<>();
    local.values().forEach(step -> step.uids().owned().forEach(uid -> owners.put(uid, step)));
    for (Crop crop : bind(picks, earlier)) {
      admit(crop, owners);
    }
  }

  /** Gives those that the kinds accept. */
  List<Crop> bind(Map<ResourceId, Pick> picks, @Nullable Harvest earlier)
      throws InterruptedException {
    Steps maker = new Steps(kinds, Purpose.COLLECT, Set.of(), new ArrayList<>(), new ArrayList<>());
    List<Declaration> declarations = new ArrayList<>();
    for (Pick pick : picks.values()) {
      Declaration declared = Objects.requireNonNull(pick.declared());
      declarations.add(declared);
      Crop old = earlier == null ? null : earlier.crops.get(declared.id());
      InstalledKind<?> kind = old == null ? null : old.step.kind();
      if (old != null && kind != null && kinds.serves(kind) && old.step.isDeclaredAs(declared)) {
        maker.keep(old.step);
      }
    }
    List<Crop> bound = new ArrayList<>();
    for (Step step : maker.of(declarations).values()) {
      Pick pick = Objects.requireNonNull(picks.get(step.id()));
      String objection =
          SharingRules.secretFieldIn(step)
              .or(() -> Confinement.of(pick.collects()).flatMap(it -> it.violationBy(step)))
              .or(() -> SharingRules.relativePathIn(step).map(Problem::message))
              .orElse(maker.objectionTo(step.id()));
      if (objection == null) {
        bound.add(new Crop(pick, step));
      } else {
        skip(step.id(), Pick.skipping(step.id(), pick.host(), objection), true);
      }
    }
    return bound;
  }

  private void admit(Crop crop, Map<Uid, Step> owners) {
    ResourceId id = crop.step.id();
    String clash = crop.pick.clash();
    if (clash != null) {
      fail(crop, clash);
      return;
    }
    for (Uid uid : crop.step.uids().owned()) {
      Step owner = owners.get(uid);
      if (owner != null) {
        resolveClash(crop, owner, "the " + uid.scheme() + " " + uid.key());
        return;
      }
    }
    crop.step.uids().owned().forEach(uid -> owners.put(uid, crop.step));
    crops.put(id, crop);
  }

  private void resolveClash(Crop crop, Step owner, String thing) {
    ResourceId id = crop.step.id();
    Crop rival = crops.get(owner.id());
    if (rival == null) {
      String why = "this host's " + owner.id() + " manages " + thing;
      skip(id, Pick.skipping(id, crop.pick.host(), why), false);
    } else {
      String why =
          "%s from %s and %s from %s both manage %s; change one"
              .formatted(owner.id(), rival.pick.host(), id, crop.pick.host(), thing);
      fail(rival, why);
      fail(crop, why);
    }
  }

  private void fail(Crop crop, String why) {
    Step step = crop.step;
    troubled.add(step.id());
    contested.addAll(step.uids().owned());
    var _ = confine(step.id());
    // With no kind, it is never taken for a step that can be used again.
    crops.put(
        step.id(), new Crop(crop.pick, Step.defective(step.declared(), Meta.DEFAULT, null, why)));
  }

  private void skip(ResourceId id, String why, boolean ownsTheUnknown) {
    troubled.add(id);
    skipped.add(why);
    anyUnusable |= ownsTheUnknown;
    partial |= ownsTheUnknown && !confine(id);
  }

  /** An exporter that is confined to a folder must not be able to stop removals elsewhere. */
  private boolean confine(ResourceId id) {
    List<Uid> folders = picker.foldersOf(id);
    if (folders.isEmpty() || !isConfinable(id.kind())) {
      return false;
    }
    confined.put(id, folders);
    return true;
  }

  private boolean isConfinable(String kind) {
    return SharingRules.usable(kind, kinds).map(InstalledKind::isConfinable).orElse(false);
  }
}
