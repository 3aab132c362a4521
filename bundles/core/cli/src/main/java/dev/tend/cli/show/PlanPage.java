package dev.tend.cli.show;

import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.cli.show.Console.Tone;
import dev.tend.engine.Outcome;
import dev.tend.engine.Plan;
import dev.tend.engine.Status;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** A plan as text for a terminal. */
public final class PlanPage {
  private static final String INDENT = "    ";

  /** What would become of a resource, in the order of the closing count. */
  private enum Fate {
    CREATE("+", Tone.GOOD),
    UPDATE("~", Tone.WARNING),
    REFRESH(">", Tone.WARNING),
    REMOVE("-", Tone.BAD),
    RESTORE("<", Tone.BAD),
    UNKNOWN("?", Tone.WARNING),
    WITHHELD("=", Tone.PLAIN),
    SPARED("=", Tone.WARNING),
    FAILED("!", Tone.BAD),
    SKIPPED("!", Tone.WARNING),
    UNCHANGED(" ", Tone.PLAIN);

    private final String sign;
    private final Tone tone;

    Fate(String sign, Tone tone) {
      this.sign = sign;
      this.tone = tone;
    }

    static Fate of(Plan.Entry entry) {
      Outcome outcome = entry.outcome();
      return switch (outcome.result()) {
        case UNCHANGED -> outcome.spared() ? SPARED : UNCHANGED;
        case CHANGED -> entry.withheld() ? WITHHELD : ofChange(outcome);
        case FAILED -> FAILED;
        case SKIPPED -> SKIPPED;
        case UNKNOWN -> UNKNOWN;
      };
    }

    private static Fate ofChange(Outcome outcome) {
      return outcome.restores() ? RESTORE : of(outcome.verb().orElse(Change.Verb.UPDATE));
    }

    static Fate of(Change.Verb verb) {
      return switch (verb) {
        case CREATE -> CREATE;
        case UPDATE -> UPDATE;
        case REFRESH -> REFRESH;
        case REMOVE -> REMOVE;
      };
    }

    String counted(int count) {
      return count + (compareTo(UNKNOWN) < 0 ? " to " : " ") + Json.word(this);
    }
  }

  private final Plan plan;
  private final List<Plan.Entry> entries;

  public PlanPage(Plan plan) {
    this.plan = plan;
    entries = plan.entries();
  }

  public void print(Console console) {
    for (Plan.Entry entry : entries) {
      if (Fate.of(entry) != Fate.UNCHANGED) {
        describe(entry, console::result);
      }
    }
    for (Plan.Export export : plan.exports()) {
      Fate fate = Fate.of(export.verb());
      console.result(fate.tone, fate.sign + " " + Json.word(fate) + " the export " + export.id());
    }
    warn(console::result);
    conclude(console, true);
  }

  /** For when standard output has another format: the failures and the count. */
  public void logVerdict(Console console) {
    for (Plan.Entry entry : entries) {
      if (Fate.of(entry) == Fate.FAILED) {
        describe(entry, console::log);
      }
    }
    warn(console::log);
    conclude(console, false);
  }

  private void conclude(Console console, boolean asResult) {
    console.conclude(
        plan.status().succeeded() ? Tone.PLAIN : Tone.BAD, "plan: " + count(), asResult);
  }

  private static void describe(Plan.Entry entry, BiConsumer<Tone, String> out) {
    Fate fate = Fate.of(entry);
    Outcome outcome = entry.outcome();
    String reason = fate == Fate.WITHHELD ? "its noop or a pause holds it back" : outcome.reason();
    String head = fate.sign + " " + Json.word(fate) + " " + outcome.id();
    out.accept(fate.tone, reason.isEmpty() ? head : head + ": " + reason);
    outcome.detail().lines().forEach(line -> out.accept(Tone.PLAIN, INDENT + "| " + line));
    for (Diff diff : outcome.diffs()) {
      out.accept(Tone.PLAIN, INDENT + Wording.of(diff, TextDiff.LONGEST_LINE));
      for (String line : diff.texts().map(texts -> TextDiff.of(texts)).orElse(List.of())) {
        Tone tone = line.startsWith("+") ? Tone.GOOD : line.startsWith("-") ? Tone.BAD : Tone.PLAIN;
        out.accept(tone, INDENT + "  " + line);
      }
    }
  }

  private void warn(BiConsumer<Tone, String> out) {
    Status status = plan.status();
    List<String> troubles = new ArrayList<>(StatusPages.of(status.world()));
    status.held().ifPresent(held -> troubles.addAll(StatusPages.of(held)));
    status.error().orElse("").lines().forEach(line -> troubles.add("error: " + line));
    plan.needsApproval()
        .ifPresent(why ->
            troubles.add("note: " + why + "; apply needs --approve-removals or a saved plan"));
    troubles.forEach(line -> out.accept(Tone.WARNING, line));
  }

  private String count() {
    Map<Fate, Integer> counts = new EnumMap<>(Fate.class);
    counts.put(Fate.UNCHANGED, 0);
    entries.forEach(entry -> counts.merge(Fate.of(entry), 1, Integer::sum));
    plan.exports().forEach(export -> counts.merge(Fate.of(export.verb()), 1, Integer::sum));
    List<String> parts = new ArrayList<>();
    if (counts.size() == 1 && plan.status().succeeded()) {
      parts.add("nothing to do");
    }
    counts.forEach((fate, count) -> parts.add(fate.counted(count)));
    return String.join(", ", parts);
  }
}
