package dev.tend.engine.secret;

import static java.util.stream.Collectors.joining;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Diff;
import dev.tend.engine.bind.ResourceSecrets;
import dev.tend.engine.bind.ValueTrees;
import java.util.List;
import java.util.function.Predicate;

/**
 * Redacts the parts of a resource's diffs that may show a secret, present or earlier.
 *
 * @param fields the resource's fields, with references filled
 * @param isSafe whether the diff with this name can never quote a secret
 * @param earlierTexts the redacted texts that were last written where the resource writes
 * @param wanted how much of the wanted side is known to be public
 */
public record DiffRedactor(
    Value.Mapping fields, Predicate<String> isSafe, List<String> earlierTexts, Wanted wanted) {
  private static final int LONGEST_SIDE = 200;

  /** How much of the wanted side of the diffs is known to be public. */
  public enum Wanted {
    /** The wanted side may come from a secret. */
    NOTHING,
    /** Only the summary is public: the resource edits a file that holds another's secret. */
    SUMMARY,
    EVERYTHING
  }

  public List<Diff> redact(List<Diff> diffs) {
    ResourceSecrets secrets = ResourceSecrets.in(fields);
    return diffs.stream().map(diff -> redact(diff, secrets)).toList();
  }

  private Diff redact(Diff diff, ResourceSecrets secrets) {
    String name = secrets.mask(diff.field());
    if (isSafe.test(diff.field())
        && diff.wanted().map(secrets::mask).equals(diff.wanted())
        && diff.texts().filter(texts -> secrets.occurIn(texts.wanted())).isEmpty()) {
      return new Diff(
          name,
          diff.found().map(secrets::mask),
          diff.wanted(),
          diff.texts().map(texts -> new Diff.Texts(secrets.mask(texts.found()), texts.wanted())));
    }
    return new Diff(
        name,
        diff.found().map(this::side),
        wanted == Wanted.NOTHING ? diff.wanted().map(this::side) : diff.wanted(),
        diff.texts().map(this::lines));
  }

  /**
   * Redacts one side of a summary. It is shown only if it is a declared value, or the start of one
   * that the kind has already redacted.
   */
  private String side(String side) {
    boolean quoted = side.length() > 2 && side.startsWith("\"") && side.endsWith("\"");
    String quote = quoted ? "\"" : "";
    String text = oneLine(side.substring(quote.length(), side.length() - quote.length()));
    String start = text.endsWith("...") ? text.substring(0, text.length() - 3) : text;
    for (Value.Entry field : fields.entries()) {
      List<Value.Text> values = ValueTrees.texts(field.value());
      for (Value.Text value : values) {
        if (text.length() <= LONGEST_SIDE && oneLine(value.text()).equals(text)) {
          String redacted = oneLine(ResourceSecrets.redacted(value));
          return redacted.equals(ResourceSecrets.MASK) ? redacted : quote + redacted + quote;
        }
      }
      String redacted =
          oneLine(values.stream().map(ResourceSecrets::redacted).collect(joining(" ")));
      if (redacted.equals(text) || (!start.equals(text) && redacted.startsWith(start))) {
        return side;
      }
    }
    return ResourceSecrets.MASK;
  }

  private static String oneLine(String text) {
    return text.strip().replaceAll("\\s+", " ");
  }

  private Diff.Texts lines(Diff.Texts texts) {
    LineRedactor redactor = new LineRedactor();
    ValueTrees.texts(fields).forEach(redactor::learn);
    earlierTexts.forEach(redactor::learnRedacted);
    if (wanted == Wanted.EVERYTHING) {
      redactor.learn(new Value.Text(texts.wanted(), false, Place.NOWHERE));
    }
    return new Diff.Texts(redactor.redact(texts.found()), redactor.redact(texts.wanted()));
  }
}
