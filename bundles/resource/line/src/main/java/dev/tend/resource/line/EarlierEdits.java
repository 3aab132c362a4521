package dev.tend.resource.line;

import static java.util.stream.Collectors.joining;

import dev.tend.api.Sha256;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.kit.Presence;
import dev.tend.kit.edit.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Records each edit that a resource makes. After a change of {@code file} or {@code match}, or of
 * the content where there is no {@code match}, the resource claims other lines, and its undo must
 * still take back the earlier ones. The records are a stored format.
 */
final class EarlierEdits {
  private EarlierEdits() {}

  /**
   * The same finding, which leaves a record of its edit. The ledger keeps the last record under
   * each key. Content with a secret is recorded only by its fingerprint, and a {@code match} with
   * one is left out.
   */
  static Finding recording(
      Finding finding, LineSpec want, LinesFingerprint fingerprint, Context context) {
    if (!(finding instanceof Change change) || !context.isUndoable()) {
      return finding;
    }
    boolean secret = context.holdsSecret(want.content());
    String match = want.match().filter(it -> !context.holdsSecret(it)).orElse("");
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("file", want.file().toString());
    fields.put("state", want.state().name());
    fields.put("content", secret ? "" : joined(want.lines()));
    fields.put("fingerprint", secret ? fingerprint.toString() : "");
    fields.put("match", match);
    Object claim = !match.isEmpty() ? "match " + match : secret ? fingerprint : want.lines();
    String key = "sha256:" + Sha256.hex(want.file() + "\0" + claim);
    return change.withLeft(Value.Mapping.of(Map.of(key, fields)));
  }

  /** The recorded edits that claim other lines than the resource's last fields do. */
  static List<LineSpec> before(LineSpec last, Past past, Context context) throws IOException {
    List<LineSpec> edits = new ArrayList<>();
    for (Value.Entry entry : past.left().entries()) {
      if (entry.value() instanceof Value.Mapping fields) {
        Path file = Path.of(text(fields, "file"));
        String content =
            text(fields, "content")
                + secretContent(file, LinesFingerprint.parse(text(fields, "fingerprint")), context);
        Presence state = Presence.valueOf(text(fields, "state"));
        edits.add(new LineSpec(file, state, content, false, Optional.of(text(fields, "match"))));
      }
    }
    edits.removeIf(edit ->
        edit.file().equals(last.file())
            && (edit.match().isPresent()
                ? edit.match().equals(last.match())
                : edit.lines().equals(last.lines())));
    return edits;
  }

  /** The lines that have the fingerprint, if they are still in the file. */
  private static String secretContent(Path file, LinesFingerprint fingerprint, Context context)
      throws IOException {
    if (fingerprint.equals(LinesFingerprint.NONE)) {
      return "";
    }
    LineSpec nothing = new LineSpec(file, Presence.ABSENT, "", false, Optional.empty());
    List<String> found =
        new WantedLinesEdit(nothing, fingerprint).claimedIn(new TextFile(file, context).text());
    return joined(found.subList(0, fingerprint.linesAt(found, 0)));
  }

  private static String joined(List<String> lines) {
    return lines.stream().map(line -> line + "\n").collect(joining());
  }

  private static String text(Value.Mapping fields, String key) {
    return fields.get(key).orElse(null) instanceof Value.Text text ? text.text() : "";
  }
}
