package dev.tend.resource.line;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.kit.CompositeChanges;
import dev.tend.kit.Presence;
import dev.tend.kit.disk.StateFile;
import java.io.IOException;
import java.util.Optional;

/**
 * Remembers the lines that a resource last wrote, so that its next content replaces them. It does
 * so for a line that the resource's own {@code match} does not find, and for lines with a secret,
 * which must not stay valid once the secret is rotated.
 */
final class LastWrittenLines {
  private final LineSpec want;
  private final StateFile file;
  private final boolean secret;
  private final LinesFingerprint stored;

  LastWrittenLines(LineSpec want, Context context) throws IOException {
    this.want = want;
    file = new StateFile(context, "written");
    secret = context.holdsSecret(want.content());
    stored = LinesFingerprint.parse(file.read().orElse(Bytes.EMPTY).lossyText());
  }

  LinesFingerprint stored() {
    return stored;
  }

  /** What is to be remembered once the content is in the file. */
  LinesFingerprint next() {
    if (want.state() == Presence.ABSENT
        || !(secret || (want.match().isPresent() && !want.matchFindsContent()))) {
      return LinesFingerprint.NONE;
    }
    return stored.linesAt(want.lines(), 0) == want.lines().size()
        ? stored
        : LinesFingerprint.of(want.lines());
  }

  /** The same finding, whose action also stores the next fingerprint. */
  Finding storing(LinesFingerprint next, Finding finding) {
    if (next.equals(stored)) {
      return finding;
    } else if (next.equals(LinesFingerprint.NONE)) {
      return CompositeChanges.followedBy(finding, file::delete);
    }
    Action store = () -> file.write(Bytes.utf8(next.toString()));
    if (finding instanceof Finding.InOrder && secret && !want.matchFindsContent()) {
      // Someone else wrote the secret, and nothing but its fingerprint could find it again.
      return Finding.change(Diff.of("fingerprint", Optional.empty(), "recorded"), store)
          .withoutNotifying();
    }
    return CompositeChanges.followedBy(finding, store);
  }
}
