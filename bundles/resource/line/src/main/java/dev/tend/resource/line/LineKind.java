package dev.tend.resource.line;

import dev.tend.api.kind.Context;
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
import dev.tend.kit.Presence;
import dev.tend.kit.edit.TextFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** A line, or a run of lines, in a file whose other lines are somebody else's. */
@Component
@Kind("line")
public final class LineKind implements Resource<LineSpec> {

  @Override
  public void validate(LineSpec want, Objections objections) {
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
  public Finding check(LineSpec want, Context context) throws IOException, InterruptedException {
    LastWrittenLines written = new LastWrittenLines(want, context);
    Finding finding =
        TextFile.forAdding(want.content(), want.file(), context)
            .checkOnceItExists(new WantedLinesEdit(want, written.stored()), Access.KEEP);
    LinesFingerprint next = written.next();
    return written.storing(next, EarlierEdits.recording(finding, want, next, context));
  }

  @Override
  public Finding undo(LineSpec want, Past past, Context context)
      throws IOException, InterruptedException {
    List<LineSpec> earlier = EarlierEdits.before(want, past, context).reversed();
    return TextFile.undoEverywhere(
        file ->
            Stream.concat(
                    Stream.of(want),
                    earlier.stream().filter(edit -> edit.file().normalize().equals(file)))
                .map(edit -> new WantedLinesEdit(edit, LinesFingerprint.NONE))
                .toList(),
        past,
        context);
  }

  /** An undo needs a secret only to find its line, and the engine finds it in the file. */
  @Override
  public Optional<String> standInForUndo(LineSpec want, String field) {
    return field.equals("content") ? Optional.of("(secret)") : Optional.empty();
  }

  @Override
  public void watch(LineSpec want, Watches watches) throws IOException {
    TextFile.watch(want.file(), watches);
  }

  @Override
  public Uids uids(LineSpec want) {
    return Uids.NONE.rechecked(Recheck.AFTER_ANY_CHANGE).edits(Uid.path(want.file()));
  }
}
