package dev.tend.resource.file;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Past;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads back what {@link Trail}s have put in the ledger. */
final class Recollection {
  private final Past past;
  private final Map<String, String> prior = new HashMap<>();
  private final Map<String, List<String>> left = new HashMap<>();
  private final Map<String, Set<String>> names = new HashMap<>();

  Recollection(Past past) {
    this.past = past;
    for (Value.Entry entry : past.prior().entries()) {
      if (entry.value() instanceof Value.Text value) {
        prior.put(entry.key(), value.text());
        file(Aspect.relativeOf(entry.key()));
      }
    }
    for (Value.Entry entry : past.left().entries()) {
      if (entry.value() instanceof Value.Sequence values) {
        left.put(entry.key(), values.items().stream().map(Value::toString).toList());
      }
    }
  }

  private void file(String relative) {
    int slash = relative.lastIndexOf('/');
    String above = relative.substring(0, Math.max(slash, 0));
    if (!relative.isEmpty()
        && names.computeIfAbsent(above, _ -> new TreeSet<>()).add(relative.substring(slash + 1))) {
      file(above);
    }
  }

  /** The names in a folder at or below which something was changed. */
  Set<String> namesIn(String relative) {
    return names.getOrDefault(relative, Set.of());
  }

  /** Null if that was never changed. */
  @Nullable String prior(Aspect aspect, String relative) {
    return prior.get(aspect.key(relative));
  }

  List<String> left(Aspect aspect, String relative) {
    return left.getOrDefault(aspect.key(relative), List.of());
  }

  /** It does not if the changes were made before the resource was undoable. */
  boolean knowsWhatWasLeft() {
    return !left.isEmpty();
  }

  Access access(String relative) {
    Access access = Access.KEEP;
    for (Attribute attribute : Attribute.values()) {
      String was = prior(attribute.aspect, relative);
      access = was == null ? access : attribute.set(access, was);
    }
    return access;
  }

  /** Null if the record is of a Tend that did not note them. */
  @Nullable Map<String, Bytes> attributes(String relative) {
    String text = prior(Aspect.ATTRIBUTES, relative);
    return text == null ? null : StoredAttributes.parse(text);
  }

  /** The entry as it was. Null for a special file, and for one whose backup is missing. */
  @Nullable Goal goal(String relative, String substance, Access access) throws IOException {
    Rights rights = Rights.of(access);
    if (substance.equals(Substance.FOLDER)) {
      return new Goal(Status.Type.FOLDER, null, null, "", rights);
    } else if (substance.startsWith(Substance.LINK)) {
      String target = Aspect.unescape(substance.substring(Substance.LINK.length()));
      return new Goal(Status.Type.LINK, null, null, target, rights);
    }
    String key = Aspect.CONTENT.key(relative);
    try (InputStream kept = past.backup(key).orElse(null)) {
      if (kept == null || !substance.startsWith(Substance.FILE)) {
        return null;
      }
    }
    long size = Long.parseLong(substance.substring(Substance.FILE.length()));
    Backup.Source content =
        () -> past.backup(key).orElseThrow(() -> new Failure("the backup has gone"));
    return new Goal(
        Status.Type.FILE, new Backup(key, size, content), null, "", rights, attributes(relative));
  }
}
