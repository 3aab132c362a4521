package dev.tend.resource.archive;

import dev.tend.api.Failure;
import dev.tend.api.Sha256;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.FileOwnership;
import dev.tend.resource.archive.TargetFolder.Found;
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
 * @param toWrite what must be written, folders first
 * @param stale what an earlier source left, and nobody has edited
 * @param found what is now at each of those names
 */
record FolderComparison(
    List<UnpackedEntry> toWrite, List<UnpackedEntry> stale, Map<String, Found> found) {
  private static final int MAX_DIFFS = 10;

  static FolderComparison of(
      Path folder,
      List<UnpackedEntry> items,
      UnpackManifest last,
      Access owners,
      ChecksumCache checksums,
      Context context)
      throws IOException {
    var comparison = new FolderComparison(new ArrayList<>(), new ArrayList<>(), new HashMap<>());
    Predicate<UnpackedEntry> isDeclared =
        item -> context.declares(Uid.path(folder.resolve(item.name())));
    try (TargetFolder target = new TargetFolder(folder, context.machine().disk())) {
      Map<String, Boolean> isFolder = new HashMap<>();
      items.forEach(item -> isFolder.put(item.name(), item.isFolder()));
      for (UnpackedEntry old : last.items().reversed()) {
        if (!Objects.equals(isFolder.get(old.name()), old.isFolder()) && !isDeclared.test(old)) {
          comparison.addIfStale(old, target.examine(old.name(), checksums), target, last);
        }
      }
      for (UnpackedEntry item : items) {
        Path path = folder.resolve(item.name());
        // The top folder is declared by this resource itself.
        boolean shared = !item.name().isEmpty() && isDeclared.test(item);
        if (shared && !item.isFolder() && context.declares(Uid.content(path))) {
          continue;
        }
        Found there = target.examine(item.name(), checksums);
        // A file that other resources only edit or chmod is unpacked again only if it is missing,
        // or if the source has new content for it.
        if (!shared
            || item.isFolder()
            || there.status().isEmpty()
            || hasChangedInSource(item, last)) {
          // A file resource may manage the top folder, so its mode and owners are never corrected.
          boolean keepsAccess =
              item.isFolder()
                  && (shared
                      || item.name().isEmpty()
                      || !last.createdFolders().contains(item.name()));
          comparison.addIfDifferent(
              item, path, there, keepsAccess ? Access.KEEP : item.access(owners));
        }
      }
    }
    return comparison;
  }

  private void addIfStale(UnpackedEntry old, Found there, TargetFolder target, UnpackManifest last)
      throws Failure {
    boolean emptied =
        last.createdFolders().contains(old.name())
            && found.keySet().containsAll(target.children(old.name()));
    if (there.typeAndContent().equals(old.typeAndContent()) && (!old.isFolder() || emptied)) {
      stale.add(old);
      found.put(old.name(), there);
    }
  }

  private void addIfDifferent(UnpackedEntry item, Path path, Found there, Access access)
      throws Failure {
    Status status = there.status().orElse(null);
    if (status != null
        && item.isFolder() != (status.type() == Status.Type.FOLDER)
        && !found.containsKey(item.name())) {
      throw new Failure(
          "%s is a %s, unlike the archive's entry, and Tend will not replace or follow it; move it away"
              .formatted(path, status.type().name().toLowerCase(Locale.ROOT)));
    }
    if (status == null
        || !there.typeAndContent().equals(item.typeAndContent())
        || !FileOwnership.diffs(status, access).isEmpty()) {
      toWrite.add(item);
      found.put(item.name(), there);
    }
  }

  private static boolean hasChangedInSource(UnpackedEntry item, UnpackManifest last) {
    return last.items().stream()
        .anyMatch(old ->
            old.name().equals(item.name()) && !old.typeAndContent().equals(item.typeAndContent()));
  }

  boolean isMissing(UnpackedEntry item) {
    return !foundAt(item).typeAndContent().is(item.type());
  }

  private Found foundAt(UnpackedEntry item) {
    return Objects.requireNonNull(found.get(item.name()));
  }

  List<Diff> diffs() {
    List<Diff> diffs = new ArrayList<>();
    for (UnpackedEntry item : toWrite) {
      TypeAndContent shape = foundAt(item).typeAndContent();
      String difference =
          shape.equals(item.typeAndContent()) ? "another mode or owner" : "different";
      String fault = shape.equals(TypeAndContent.NOTHING) ? "missing" : difference;
      diffs.add(Diff.of(item.name().isEmpty() ? "folder" : item.name(), fault, "unpacked"));
    }
    stale.forEach(
        item -> diffs.add(Diff.of(item.name(), "from an earlier source", Optional.empty())));
    return diffs.isEmpty()
        ? List.of(Diff.of("list of entries", "not recorded", "recorded"))
        : abridged(diffs);
  }

  static List<Diff> abridged(List<Diff> diffs) {
    if (diffs.size() <= MAX_DIFFS) {
      return diffs;
    }
    List<Diff> shown = new ArrayList<>(diffs.subList(0, MAX_DIFFS));
    shown.add(Diff.of("more entries", Optional.empty(), diffs.size() - MAX_DIFFS));
    return shown;
  }

  String fingerprint() {
    StringBuilder text = new StringBuilder();
    new TreeMap<>(found)
        .forEach((name, there) ->
            text.append(List.of(name, there.typeAndContent().text(), there.access())));
    return Sha256.hex(text.toString());
  }
}
