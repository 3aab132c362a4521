package dev.tend.resource.file;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state that a change starts from, as a fingerprint and as plain values: {@code state}, {@code
 * type}, {@code mode}, {@code owner}, {@code group}, and a link's {@code target} or the {@code
 * content} that will be lost. {@code partial} says that these cannot bring everything back.
 */
final class Before {
  /** Every change of a pass may be in memory at once. */
  static final int LARGEST_CONTENT = 1 << 16;

  private static final Value.Mapping ABSENT = Value.Mapping.of(Map.of("state", "absent"));

  private final @Nullable Entry found;
  private final boolean goes;
  private final @Nullable Bytes content;

  /** An entry that goes is about to be replaced or removed. */
  Before(@Nullable Entry found, boolean goes) throws IOException {
    this.found = found;
    this.goes = goes;
    this.content = found != null && goes ? smallContent(found) : null;
  }

  private static @Nullable Bytes smallContent(Entry entry) throws IOException {
    if (entry.status().type() != Status.Type.FILE || entry.status().size() > LARGEST_CONTENT) {
      return null;
    }
    InputStream in;
    try {
      in = entry.read();
    } catch (IOException unreadable) {
      // It can be replaced or removed all the same.
      return null;
    }
    try (in) {
      return Bytes.copyOf(in.readNBytes((int) entry.status().size()));
    }
  }

  @Nullable Bytes content() {
    return content;
  }

  Change change(
      Change.Verb verb,
      List<Diff> diffs,
      @Nullable Survey below,
      @Nullable Entry source,
      Action action)
      throws IOException {
    String fingerprint = found == null ? "absent" : fingerprint(found.status());
    if (source != null) {
      fingerprint += " from " + fingerprint(source.status());
    }
    boolean changesBelow = below != null && !below.isEmpty();
    if (below != null && changesBelow) {
      below.addDiffs(diffs);
      fingerprint += " holding " + below.fingerprint();
    }
    return Finding.change(verb, diffs, action)
        .withFingerprint(fingerprint)
        .withPrior(found == null ? ABSENT : values(found, changesBelow));
  }

  /** A folder's version moves with every entry that comes or goes, which need not matter. */
  static String fingerprint(Status status) {
    return status.type() == Status.Type.FOLDER
        ? "folder " + Mode.octal(status.mode()) + " " + status.owner() + ":" + status.group()
        : status.version();
  }

  private Value.Mapping values(Entry entry, boolean changesBelow) throws IOException {
    Status status = entry.status();
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("state", "exists");
    values.put("type", status.type().name().toLowerCase(Locale.ROOT));
    values.put("mode", Mode.octal(status.mode()));
    values.put("owner", status.owner());
    values.put("group", status.group());
    if (status.type() == Status.Type.LINK) {
      values.put("target", entry.target());
    } else if (content != null) {
      values.put("content", new Value.Binary(content, /* secret= */ true, Place.NOWHERE));
    } else if (changesBelow || (goes && status.type() != Status.Type.FOLDER)) {
      values.put("partial", true);
    }
    return Value.Mapping.of(values);
  }
}
