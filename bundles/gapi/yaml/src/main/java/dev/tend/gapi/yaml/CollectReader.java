package dev.tend.gapi.yaml;

import dev.tend.api.graph.Collect;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.Expect;
import dev.tend.gapi.yaml.syntax.Node;
import dev.tend.gapi.yaml.syntax.Problems;
import dev.tend.gapi.yaml.value.ResourceIds;
import dev.tend.gapi.yaml.value.Scope;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a file's {@code collect}. */
final class CollectReader {
  private static final String FILE = "file";
  private static final List<String> KEYS =
      List.of(
          "kind",
          "pattern",
          "allow",
          "host",
          "name",
          "when",
          "before",
          "after",
          "notify",
          "subscribe");

  private final Scope scope;
  private final Draft draft;
  private final Problems problems;
  private final EdgeReader edges;

  CollectReader(Scope scope, Draft draft, Problems problems) {
    this.scope = scope;
    this.draft = draft;
    this.problems = problems;
    edges = new EdgeReader(scope, draft, problems);
  }

  void readAll(Node collects) {
    for (Node written : Expect.oneOrMore(collects)) {
      try {
        read(Expect.map(written, "a collect must be a map, as in \"- kind: file\""));
      } catch (InvalidGraphException invalid) {
        draft.lose(invalid);
      }
    }
  }

  private void read(Node.Mapping written) throws InvalidGraphException {
    problems.addUnknownKeys(written, "a collect", KEYS, EdgeReader.KIND_SPELLINGS);
    Map<String, Node.Entry> entries = new LinkedHashMap<>(written.entries());
    Node.Entry when = entries.remove("when");
    if (when != null && !scope.holds(when.value())) {
      return;
    }
    Node.Mapping collect = (Node.Mapping) scope.resolve(new Node.Mapping(entries, written.place()));
    Node named = Expect.oneOf(collect, EdgeReader.KIND_SPELLINGS);
    if (named == null) {
      throw new InvalidGraphException(
          collect.place(), "this collect has no kind; add one, as in \"kind: file\"");
    }
    String kind = ResourceIds.kind(Expect.text(named, "a kind"));
    Optional<String> folder = folder(collect, kind, isComputed(written.get("pattern")));
    Value.Mapping fields =
        folder.isPresent() && kind.equals(FILE)
            ? Value.Mapping.of(Map.of("dirname", folder.get()))
            : Value.Mapping.EMPTY;
    draft.collect(
        new Collect(
            kind,
            glob(collect, "host"),
            glob(collect, "name"),
            fields,
            Value.Mapping.EMPTY,
            folder.map(Path::of),
            allowed(collect, folder.isPresent()),
            ties(collect),
            collect.place()));
  }

  private static boolean isComputed(@Nullable Node written) {
    return written != null && !(written instanceof Node.Scalar);
  }

  private static String glob(Node.Mapping collect, String key) throws InvalidGraphException {
    Node.Entry glob = collect.entries().get(key);
    // An unset one is refused, since it would quietly widen the collect to everything.
    return glob == null ? "*" : Expect.text(glob.value(), "a collect's " + key);
  }

  private static List<String> allowed(Node.Mapping collect, boolean confined)
      throws InvalidGraphException {
    Node allow = collect.get("allow");
    if (allow == null) {
      return List.of();
    }
    if (!confined) {
      throw new InvalidGraphException(
          allow.place(),
          "allow widens a pattern, and a collect without one takes every field; add a pattern");
    }
    List<String> words = new ArrayList<>();
    for (Node word : Expect.oneOrMore(allow)) {
      words.add(Expect.text(word, "what a collect allows"));
    }
    return words;
  }

  /** mgmt takes any text as the pattern of another kind than file, so that is not refused. */
  private static Optional<String> folder(Node.Mapping collect, String kind, boolean computed)
      throws InvalidGraphException {
    Node.Entry entry = collect.entries().get("pattern");
    if (entry == null) {
      return Optional.empty();
    }
    Node pattern = entry.value();
    if (collect.get("pattern") == null
        || (pattern instanceof Node.Scalar scalar && scalar.text().isEmpty())) {
      if (computed) {
        throw new InvalidGraphException(
            entry.place(),
            "this pattern is blank, so exports could write anywhere; give it a folder, or remove it");
      }
      return Optional.empty();
    }
    String folder = Expect.text(pattern, "a collect's pattern");
    if ((kind.equals(FILE) && !(folder.startsWith("/") && folder.endsWith("/")))
        || folder.indexOf('\0') >= 0) {
      throw new InvalidGraphException(
          pattern.place(),
          "pattern is the folder for the collected files, so it must start and end with /;"
              + " to choose among exports, use name or host");
    }
    return Optional.of(folder);
  }

  private List<Collect.Tie> ties(Node.Mapping collect) {
    List<Collect.Tie> ties = new ArrayList<>();
    for (String key : List.of("before", "after", "notify", "subscribe")) {
      Node targets = collect.get(key);
      if (targets != null) {
        ties.addAll(edges.ties(key, targets));
      }
    }
    return ties;
  }
}
