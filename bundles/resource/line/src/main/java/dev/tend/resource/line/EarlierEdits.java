package dev.tend.resource.line;

import static java.util.stream.Collectors.joining;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.kit.Presence;
import dev.tend.kit.disk.Checksum;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Records each edit that a resource makes. After a change of {@code match}, or of the content where
 * there is none, the resource claims other lines, and its undo must still take back the earlier.
 */
final class EarlierEdits {
  private EarlierEdits() {}

  /** The ledger keeps the last edit under each key. One with a secret is not recorded. */
  static Finding recording(Finding finding, LineKind.Spec want, Context context) {
    String match = want.match().orElse("");
    if (!(finding instanceof Change change)
        || !context.isUndoable()
        || context.holdsSecret(want.content())
        || context.holdsSecret(match)) {
      return finding;
    }
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("file", want.file().toString());
    fields.put("state", want.state().name());
    fields.put("content", want.lines().stream().map(line -> line + "\n").collect(joining()));
    fields.put("match", match);
    return change.withLeft(Value.Mapping.of(Map.of(keyOf(want), fields)));
  }

  /** The recorded edits that claim other lines than the resource's last fields do. */
  static List<LineKind.Spec> before(LineKind.Spec last, Past past) {
    List<LineKind.Spec> edits = new ArrayList<>();
    for (Value.Entry entry : past.left().entries()) {
      if (entry.value() instanceof Value.Mapping fields && !entry.key().equals(keyOf(last))) {
        edits.add(
            new LineKind.Spec(
                Path.of(text(fields, "file")),
                Presence.valueOf(text(fields, "state")),
                text(fields, "content"),
                false,
                Optional.of(text(fields, "match"))));
      }
    }
    return edits;
  }

  private static String keyOf(LineKind.Spec want) {
    String claim = want.match().map("match "::concat).orElseGet(() -> want.lines().toString());
    return Checksum.sha256(Bytes.utf8(want.file() + "\0" + claim)).toString();
  }

  private static String text(Value.Mapping fields, String key) {
    return fields.get(key).orElse(null) instanceof Value.Text text ? text.text() : "";
  }
}
