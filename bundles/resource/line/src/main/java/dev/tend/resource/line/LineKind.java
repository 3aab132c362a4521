package dev.tend.resource.line;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Recheck;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Access;
import dev.tend.kit.CompositeChanges;
import dev.tend.kit.Presence;
import dev.tend.kit.edit.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** A line, or a run of lines, in a file whose other lines are somebody else's. */
@Component
@Kind("line")
public final class LineKind implements Resource<LineKind.Spec> {
  /** The fields. */
  @Doc("A line of a text file. The file's other lines, its mode and its owner stay as they are.")
  public record Spec(
      @Doc("The file, of up to 8 MiB. It is made if it is missing, but its folder is not.")
          Path file,
      @Default("exists") @Doc("Whether the line should be there.") Presence state,
      @Default("") @Doc("The line, or several that follow one another.") String content,
      @Doc("Takes white space off both ends of the content.") boolean trim,
      @Doc(
              "A regular expression. The content replaces the line in which it is found; with"
                  + " state: absent, all such lines are removed.")
          Optional<String> match) {
    public Spec {
      match = match.filter(pattern -> !pattern.isEmpty());
    }

    List<String> lines() {
      return (trim ? content.strip() : content).lines().toList();
    }
  }

  @Override
  public void validate(Spec want, Objections objections) {
    if (want.lines().isEmpty() && (want.state() == Presence.EXISTS || want.match().isEmpty())) {
      objections.reject("content", "there is no content; give the line");
    }
    if (want.content().indexOf(0) >= 0) {
      objections.reject("content", "the content holds a NUL character; take it out");
    }
    if (want.match().isPresent() && want.lines().size() > 1) {
      objections.reject("content", "with match, the content is one line; use a resource for each");
    }
    try {
      var _ = want.match().map(PosixRegex::compile);
    } catch (PatternSyntaxException e) {
      objections.reject(
          "match",
          "match is not a regular expression (%s); put \\ before a sign that means itself"
              .formatted(e.getDescription()));
    }
  }

  @Override
  public Finding check(Spec want, Context context) throws IOException, InterruptedException {
    boolean hasMatch = want.match().isPresent();
    WantedLinesEdit edit =
        hasMatch
            ? new WantedLinesEdit(want, LinesFingerprint.recall(context))
            : new WantedLinesEdit(want);
    Finding finding =
        TextFile.forAdding(want.content(), want.file(), context)
            .checkOnceItExists(edit, Access.KEEP);
    return EarlierEdits.recording(
        hasMatch ? CompositeChanges.followedBy(finding, () -> noteWritten(want, context)) : finding,
        want,
        context);
  }

  private static void noteWritten(Spec want, Context context)
      throws IOException, InterruptedException {
    Pattern match = PosixRegex.compile(want.match().orElseThrow());
    if (want.state() == Presence.EXISTS && !match.matcher(want.lines().getFirst()).find()) {
      LinesFingerprint.remember(want.lines().getFirst(), context);
    } else {
      LinesFingerprint.forget(context);
    }
  }

  @Override
  public Finding undo(Spec want, Past past, Context context)
      throws IOException, InterruptedException {
    List<Spec> earlier = EarlierEdits.before(want, past).reversed();
    return TextFile.undoEverywhere(
        file ->
            Stream.concat(
                    Stream.of(want),
                    earlier.stream().filter(edit -> edit.file().normalize().equals(file)))
                .map(WantedLinesEdit::new)
                .toList(),
        past,
        context);
  }

  /** An undo only looks for the secret in the file. */
  @Override
  public Optional<String> standInForUndo(Spec want, String field) {
    return field.equals("content") ? Optional.of("(secret)") : Optional.empty();
  }

  @Override
  public void watch(Spec want, Watches watches) throws IOException {
    TextFile.watch(want.file(), watches);
  }

  @Override
  public Uids uids(Spec want) {
    return Uids.NONE.rechecked(Recheck.AFTER_ANY_CHANGE).edits(Uid.path(want.file()));
  }
}
