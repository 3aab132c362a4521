package dev.tend.resource.file;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a change replaces and leaves, by {@link Aspect}, with backups of the files that it destroys.
 * For a resource that is not undoable it reads no content, and of a tree notes only what is lost.
 */
final class Trail {
  private final Path top;
  private final Disk disk;
  private final boolean undoable;
  private final Map<String, String> prior = new LinkedHashMap<>();
  private final Map<String, List<String>> left = new LinkedHashMap<>();
  private final List<Backup> backups = new ArrayList<>();

  Trail(Spec want, Context context) {
    top = want.location();
    disk = context.machine().disk();
    undoable = context.isUndoable();
  }

  /** The entry is made or replaced or, with no goal, removed. */
  void replace(String relative, @Nullable Entry found, @Nullable Goal goal) throws IOException {
    if (found == null && skips(relative)) {
      return;
    }
    String key = Aspect.CONTENT.key(relative);
    prior.putIfAbsent(key, Substance.outline(found));
    if (undoable) {
      String made = goal == null ? Substance.ABSENT : Substance.exact(goal);
      left.put(
          key,
          List.of(made, left.containsKey(key) ? left.get(key).getLast() : Substance.exact(found)));
    }
    if (found == null) {
      return;
    }
    Status status = found.status();
    noteType(relative, found);
    prior.putIfAbsent(
        Aspect.ATTRIBUTES.key(relative), StoredAttributes.textOf(found.extendedAttributes()));
    boolean alike = goal != null && goal.type() == status.type();
    for (Attribute attribute : Attribute.values()) {
      prior.putIfAbsent(attribute.aspect.key(relative), attribute.text(attribute.of(status)));
      if (!alike) {
        leave(attribute.aspect.key(relative), List.of(Aspect.ANY));
      }
    }
    if (goal != null && alike) {
      adjust(relative, found, goal.accessOver(found));
    }
    if (status.type() == Status.Type.FILE) {
      backups.add(new Backup(key, status.size(), () -> open(relative, status)));
    }
  }

  void adjust(String relative, Entry found, Access access) throws IOException {
    if (access.isEmpty() || skips(relative)) {
      return;
    }
    Status status = found.status();
    noteType(relative, found);
    for (Attribute attribute : Attribute.values()) {
      long now = attribute.of(status);
      long next = attribute.of(access).orElse(now);
      if (next != now) {
        prior.putIfAbsent(attribute.aspect.key(relative), attribute.text(now));
        leave(attribute.aspect.key(relative), List.of(attribute.text(next), attribute.text(now)));
      }
    }
    if (undoable && (access.owner().isPresent() || access.group().isPresent())) {
      noteCapabilities(relative, found);
    }
    if (isSetId(status)) {
      // A change of owner clears those bits.
      prior.putIfAbsent(Aspect.MODE.key(relative), Mode.octal(status.mode()));
      leave(Aspect.MODE.key(relative), List.of(Aspect.ANY));
    }
  }

  /** Notes the folders above the top that are yet to be made. */
  void makeParents() throws Failure {
    int missing = 0;
    for (Path at = top.getParent(); at != null; at = at.getParent(), missing++) {
      try (Entry folder = disk.find(at).orElse(null)) {
        if (folder != null) {
          break;
        }
      }
    }
    if (missing > 0) {
      prior.put(Aspect.PARENTS.key(""), String.valueOf(missing));
    }
  }

  /** With parts, the entries below the top count even in a repair, as they come and go. */
  Change describe(Change change, boolean withParts) {
    Map<String, String> whole = new LinkedHashMap<>();
    Map<String, String> parts = new LinkedHashMap<>();
    prior.forEach((key, was) -> (withParts && key.contains(":") ? parts : whole).put(key, was));
    return change
        .withPrior(Value.Mapping.of(whole))
        .withPriorOfParts(Value.Mapping.of(parts))
        .withLeft(Value.Mapping.of(left))
        .withBackups(backups);
  }

  private boolean skips(String relative) {
    if (undoable || relative.isEmpty()) {
      return false;
    }
    prior.put(Aspect.PARTIAL.key(""), "true");
    return true;
  }

  private void noteType(String relative, Entry found) throws IOException {
    prior.putIfAbsent(Aspect.TYPE.key(relative), Substance.of(found.status().type()));
    if (undoable && isSetId(found.status())) {
      prior.putIfAbsent(Aspect.PROGRAM.key(relative), Substance.exact(found));
    }
  }

  private void noteCapabilities(String relative, Entry found) throws IOException {
    Map<String, Bytes> attributes = found.extendedAttributes();
    if (attributes.containsKey(StoredAttributes.CAPABILITY)) {
      prior.putIfAbsent(Aspect.ATTRIBUTES.key(relative), StoredAttributes.textOf(attributes));
      prior.putIfAbsent(Aspect.PROGRAM.key(relative), Substance.exact(found));
    }
  }

  private static boolean isSetId(Status status) {
    return status.type() == Status.Type.FILE && (status.mode() & Mode.SET_ID) != 0;
  }

  private void leave(String key, List<String> values) {
    if (undoable) {
      left.put(key, values);
    }
  }

  /** Content is put back with the access that the check saw, so it must not be someone else's. */
  private InputStream open(String relative, Status seen) throws Failure {
    try (Entry file = Source.below(disk.find(top).orElse(null), relative)) {
      if (file == null
          || file.status().type() != Status.Type.FILE
          || file.status().mode() != seen.mode()
          || file.status().owner() != seen.owner()
          || file.status().group() != seen.group()) {
        throw new Failure((top + "/" + relative).replaceFirst("/$", "") + " has just changed");
      }
      return file.read();
    }
  }
}
