package dev.tend.resource.line;

import dev.tend.api.kind.Default;
import dev.tend.api.kind.Doc;
import dev.tend.kit.Presence;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The fields of a line resource. */
@Doc("A line of a text file. The file's other lines, its mode and its owner stay as they are.")
public record LineSpec(
    @Doc("The file, of up to 8 MiB. It is made if it is missing, but its folder is not.") Path file,
    @Default("exists") @Doc("Whether the line should be there.") Presence state,
    @Default("") @Doc("The line, or several that follow one another.") String content,
    @Doc("Takes white space off both ends of the content.") boolean trim,
    @Doc(
            "A regular expression. The content replaces the line in which it is found; with"
                + " state: absent, all such lines are removed.")
        Optional<String> match) {

  public LineSpec {
    match = match.filter(pattern -> !pattern.isEmpty());
  }

  List<String> lines() {
    return (trim ? content.strip() : content).lines().toList();
  }

  boolean matchFindsContent() {
    return match.isPresent()
        && lines().stream().anyMatch(PosixRegex.compile(match.get()).asPredicate());
  }
}
