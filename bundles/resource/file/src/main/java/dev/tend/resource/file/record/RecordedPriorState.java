package dev.tend.resource.file.record;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Past;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Status;
import dev.tend.resource.file.entry.DesiredEntry;
import dev.tend.resource.file.entry.DesiredPermissions;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads back what {@link PriorStateRecorder} has put in the ledger. */
public final class RecordedPriorState {
  private final Past past;
  private final Map<String, String> prior = new HashMap<>();
  private final Map<String, List<String>> left = new HashMap<>();
  private final Map<String, Set<String>> names = new HashMap<>();

  public RecordedPriorState(Past past) {
    this.past = past;
    for (Value.Entry entry : past.prior().entries()) {
      if (entry.value() instanceof Value.Text value) {
        prior.put(entry.key(), value.text());
        addToParentFolders(RecordedAspect.relativeOf(entry.key()));
      }
    }
    for (Value.Entry entry : past.left().entries()) {
      if (entry.value() instanceof Value.Sequence values) {
        left.put(entry.key(), values.items().stream().map(Value::toString).toList());
      }
    }
  }

  private void addToParentFolders(String relative) {
    int slash = relative.lastIndexOf('/');
    String above = relative.substring(0, Math.max(slash, 0));
    if (!relative.isEmpty()
        && names.computeIfAbsent(above, _ -> new TreeSet<>()).add(relative.substring(slash + 1))) {
      addToParentFolders(above);
    }
  }

  /** The names in a folder at or below which something was changed. */
  public Set<String> namesIn(String relative) {
    return names.getOrDefault(relative, Set.of());
  }

  /** Null if that was never changed. */
  public @Nullable String prior(RecordedAspect aspect, String relative) {
    return prior.get(aspect.key(relative));
  }

  public List<String> left(RecordedAspect aspect, String relative) {
    return left.getOrDefault(aspect.key(relative), List.of());
  }

  /** False if the changes were made before the resource was undoable. */
  public boolean knowsWhatWasLeft() {
    return !left.isEmpty();
  }

  public Access access(String relative) {
    Access access = Access.KEEP;
    for (AccessAttribute attribute : AccessAttribute.values()) {
      String was = prior(attribute.aspect, relative);
      access = was == null ? access : attribute.set(access, was);
    }
    return access;
  }

  /**
   * The extended attributes. Null if the version of Tend that made the record did not store them.
   */
  public @Nullable Map<String, Bytes> attributes(String relative) {
    String text = prior(RecordedAspect.ATTRIBUTES, relative);
    return text == null ? null : StoredExtendedAttributes.parse(text);
  }

  /** The entry as it was. Null for a special file, and for one whose backup is missing. */
  public @Nullable DesiredEntry formerEntry(String relative, String signature) throws IOException {
    DesiredPermissions permissions = DesiredPermissions.of(access(relative));
    if (signature.equals(EntrySignature.FOLDER)) {
      return DesiredEntry.ofType(Status.Type.FOLDER, permissions);
    } else if (signature.startsWith(EntrySignature.LINK)) {
      String target = RecordedAspect.unescape(signature.substring(EntrySignature.LINK.length()));
      return new DesiredEntry(Status.Type.LINK, null, null, target, permissions, null);
    }
    String key = RecordedAspect.CONTENT.key(relative);
    try (InputStream kept = past.backup(key).orElse(null)) {
      if (kept == null || !signature.startsWith(EntrySignature.FILE)) {
        return null;
      }
    }
    long size = Long.parseLong(signature.substring(EntrySignature.FILE.length()));
    Backup.Source content =
        () -> past.backup(key).orElseThrow(() -> new Failure("the backup has gone"));
    Backup backup = new Backup(key, size, content);
    return new DesiredEntry(Status.Type.FILE, backup, null, "", permissions, attributes(relative));
  }
}
