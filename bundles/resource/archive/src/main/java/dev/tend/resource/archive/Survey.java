package dev.tend.resource.archive;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Status;
import dev.tend.kit.Checksum;
import dev.tend.kit.Ownership;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * How a folder differs from an archive.
 *
 * @param lacking what must be written, folders first
 * @param stale what an earlier source left, and nobody has edited
 * @param found what is now at each of those names
 */
record Survey(List<Item> lacking, List<Item> stale, Map<String, Tree.Found> found) {
  private static final int SHOWN = 10;

  static Survey of(
      Path folder,
      List<Item> items,
      Manifest last,
      Access owners,
      Checksums checksums,
      Context context)
      throws IOException {
    Survey survey = new Survey(new ArrayList<>(), new ArrayList<>(), new HashMap<>());
    Predicate<Item> isOthers = item -> context.declares(Uid.path(folder.resolve(item.name())));
    try (Tree tree = new Tree(folder, context.machine().disk())) {
      Map<String, Boolean> isFolder = new HashMap<>();
      items.forEach(item -> isFolder.put(item.name(), item.isFolder()));
      for (Item old : last.items().reversed()) {
        if (Objects.equals(isFolder.get(old.name()), old.isFolder()) || isOthers.test(old)) {
          continue;
        }
        Tree.Found there = tree.look(old.name(), checksums);
        boolean emptied =
            last.made().contains(old.name())
                && survey.found.keySet().containsAll(tree.children(old.name()));
        if (there.shape().equals(old.shape()) && (!old.isFolder() || emptied)) {
          survey.stale.add(old);
          survey.found.put(old.name(), there);
        }
      }
      for (Item item : items) {
        // This resource declares the folder itself.
        boolean others = !item.name().isEmpty() && isOthers.test(item);
        if (others
            && !item.isFolder()
            && context.declares(Uid.content(folder.resolve(item.name())))) {
          continue;
        }
        Tree.Found there = tree.look(item.name(), checksums);
        // One that others only edit or chmod is unpacked if it is missing, or if the source has a
        // new one.
        if (others && !item.isFolder() && there.status().isPresent() && !isRenewed(item, last)) {
          continue;
        }
        Status status = there.status().orElse(null);
        if (status != null
            && item.isFolder() != there.shape().is(Status.Type.FOLDER)
            && !survey.found.containsKey(item.name())) {
          throw new Failure(
              "%s is %s, unlike the archive's entry, and Tend will not replace or follow it; move it away"
                  .formatted(
                      folder.resolve(item.name()),
                      "a " + status.type().name().toLowerCase(Locale.ROOT)));
        }
        // A file resource may manage the top folder, so that is never corrected.
        boolean keepsAccess =
            item.isFolder()
                && (others || item.name().isEmpty() || !last.made().contains(item.name()));
        if (status == null
            || !there.shape().equals(item.shape())
            || (!keepsAccess && !Ownership.diffs(status, item.access(owners)).isEmpty())) {
          survey.lacking.add(item);
          survey.found.put(item.name(), there);
        }
      }
    }
    return survey;
  }

  private static boolean isRenewed(Item item, Manifest last) {
    return last.items().stream()
        .anyMatch(old -> old.name().equals(item.name()) && !old.shape().equals(item.shape()));
  }

  boolean isMissing(Item item) {
    return !at(item).shape().is(item.type());
  }

  Tree.Found at(Item item) {
    return Objects.requireNonNull(found.get(item.name()));
  }

  List<Diff> diffs() {
    List<Diff> diffs = new ArrayList<>();
    for (Item item : lacking) {
      Shape shape = at(item).shape();
      String fault =
          shape.equals(Shape.NOTHING)
              ? "missing"
              : shape.equals(item.shape()) ? "another mode or owner" : "different";
      diffs.add(Diff.of(item.name().isEmpty() ? "folder" : item.name(), fault, "unpacked"));
    }
    stale.forEach(
        item -> diffs.add(Diff.of(item.name(), "from an earlier source", Optional.empty())));
    return diffs.isEmpty()
        ? List.of(Diff.of("list of entries", "not recorded", "recorded"))
        : abridged(diffs);
  }

  static List<Diff> abridged(List<Diff> diffs) {
    if (diffs.size() <= SHOWN) {
      return diffs;
    }
    List<Diff> shown = new ArrayList<>(diffs.subList(0, SHOWN));
    shown.add(Diff.of("more entries", Optional.empty(), diffs.size() - SHOWN));
    return shown;
  }

  String fingerprint() {
    StringBuilder text = new StringBuilder();
    new TreeMap<>(found)
        .forEach((name, there) ->
            text.append(List.of(name, there.shape(), there.status().map(Ownership::note))));
    return Checksum.sha256(Bytes.utf8(text.toString())).hex();
  }
}
