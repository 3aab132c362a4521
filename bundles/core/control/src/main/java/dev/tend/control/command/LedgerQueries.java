package dev.tend.control.command;

import static dev.tend.control.view.JsonViews.object;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Change;
import dev.tend.control.output.Console;
import dev.tend.control.view.JsonViews;
import dev.tend.control.view.OutcomeText;
import dev.tend.engine.spi.ChangeHistory;
import dev.tend.engine.spi.Ledger;
import dev.tend.engine.spi.UndoRecord;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Reads the ledger of one prefix. No page shows fields or prior states, which may hold secrets; the
 * history's diffs are already masked.
 */
public final class LedgerQueries {
  private final Ledger.Opener ledgers;
  private final Path prefix;

  public LedgerQueries(Ledger.Opener ledgers, Path prefix) {
    this.ledgers = ledgers;
    this.prefix = prefix;
  }

  /** Each resource's last change, newest first, and whether it would be undone. */
  public String list(boolean json) throws Failure {
    Map<ResourceId, Optional<ChangeHistory.Event>> last = new LinkedHashMap<>();
    List<ResourceId> traced;
    try (Ledger ledger = ledgers.open(prefix)) {
      ledger.history().latest().forEach(event -> last.put(event.id(), Optional.of(event)));
      traced =
          ledger.undoRecords().stream()
              .filter(memo -> memo.trace().isPresent())
              .map(UndoRecord::id)
              .toList();
    }
    traced.forEach(id -> last.putIfAbsent(id, Optional.empty()));
    Set<ResourceId> undoable = Set.copyOf(traced);
    if (json) {
      List<Object> resources = new ArrayList<>();
      last.forEach((id, event) ->
          resources.add(
              object(
                  "kind", id.kind(),
                  "name", id.name(),
                  "undoable", undoable.contains(id),
                  "last", event.map(LedgerQueries::toJson))));
      return JsonViews.of(object("resources", resources));
    }
    List<String> lines = new ArrayList<>();
    last.forEach((id, event) ->
        lines.add(
            "%-20s  %-9s  %s%s"
                .formatted(
                    event.map(LedgerQueries::time).orElse("-"),
                    event.map(LedgerQueries::actionOf).orElse("-"),
                    id,
                    undoable.contains(id) ? " (undone on removal)" : "")));
    return page(lines.isEmpty() ? List.of("the ledger in " + prefix + " holds no change") : lines);
  }

  public String show(ResourceId id, boolean json) throws Failure {
    try (Ledger ledger = ledgers.open(prefix)) {
      LedgerEntries entries = requireEntries(ledger, id);
      return json ? JsonViews.of(toJson(id, entries)) : page(lines(id, entries));
    }
  }

  private static List<String> lines(ResourceId id, LedgerEntries entries) {
    List<String> lines = new ArrayList<>(List.of(id.toString()));
    for (ChangeHistory.Event event : entries.events()) {
      lines.add(
          "  %s  %s%s, by graph \"%s\""
              .formatted(
                  time(event),
                  actionOf(event),
                  OutcomeText.diffs(event.diffs()),
                  event.scope().graph()));
      if (!event.error().isEmpty()) {
        lines.add("    error: " + event.error());
      }
      listCopies(entries.keysOf(LedgerEntries.ownerOf(event)), lines);
    }
    for (UndoRecord memo : entries.memos()) {
      lines.add(
          "  %s when it leaves graph \"%s\" of %s"
              .formatted(
                  memo.trace().isPresent() ? "undone" : "found in order, so left as it is",
                  memo.scope().graph(),
                  memo.scope().source()));
      listCopies(entries.keysOf(LedgerEntries.ownerOf(memo)), lines);
    }
    return lines;
  }

  private static void listCopies(List<String> keys, List<String> lines) {
    keys.forEach(key -> lines.add("    earlier content: --content " + key));
  }

  private static Map<String, Object> toJson(ResourceId id, LedgerEntries entries) {
    List<Object> changes = new ArrayList<>();
    for (ChangeHistory.Event event : entries.events()) {
      Map<String, Object> change = toJson(event);
      change.put("backups", entries.keysOf(LedgerEntries.ownerOf(event)));
      changes.add(change);
    }
    List<Object> records = new ArrayList<>();
    for (UndoRecord memo : entries.memos()) {
      records.add(
          object(
              "graph", memo.scope().graph(),
              "source", memo.scope().source(),
              "undoable", memo.trace().isPresent(),
              "backups", entries.keysOf(LedgerEntries.ownerOf(memo))));
    }
    return object("kind", id.kind(), "name", id.name(), "changes", changes, "records", records);
  }

  private static Map<String, Object> toJson(ChangeHistory.Event event) {
    return object(
        "time", event.at().toString(),
        "graph", event.scope().graph(),
        "source", event.scope().source(),
        "action", JsonViews.word(event.verb()),
        "undoes", event.undoes(),
        "diffs", event.diffs().stream().map(JsonViews::diff).toList(),
        "error", Optional.of(event.error()).filter(text -> !text.isEmpty()));
  }

  /** Opens the backup that has this key on the resource's page. */
  public InputStream content(Ledger ledger, ResourceId id, String key) throws IOException {
    List<LedgerEntries.SavedContent> found = requireEntries(ledger, id).find(key);
    if (found.size() != 1) {
      throw new Failure(
          "%s has %s under \"%s\"; tend ledger show lists the keys"
              .formatted(id, found.isEmpty() ? "no content" : "several contents", key));
    }
    return found.getFirst().source().open();
  }

  public boolean knows(ResourceId id) throws Failure {
    try (Ledger ledger = ledgers.open(prefix)) {
      return !LedgerEntries.of(ledger, id).isEmpty();
    }
  }

  /** Words the end of a {@code forget}. */
  public String describeForget(ResourceId id, boolean wasKnown, boolean json) throws Failure {
    if (!wasKnown) {
      throw unknown(id);
    }
    return json
        ? JsonViews.of(object("kind", id.kind(), "name", id.name(), "forgotten", true))
        : Console.escape("forgot " + id + ", with its history and backups");
  }

  private LedgerEntries requireEntries(Ledger ledger, ResourceId id) throws Failure {
    LedgerEntries entries = LedgerEntries.of(ledger, id);
    if (entries.isEmpty()) {
      throw unknown(id);
    }
    return entries;
  }

  private Failure unknown(ResourceId id) {
    return new Failure(
        "the ledger in " + prefix + " has nothing on " + id + "; see tend ledger list");
  }

  private static String actionOf(ChangeHistory.Event event) {
    if (!event.error().isEmpty()) {
      return "failed";
    }
    Change.Verb verb = event.verb();
    return event.undoes() ? "undone" : OutcomeText.pastTense(verb);
  }

  private static String time(ChangeHistory.Event event) {
    return event.at().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static String page(List<String> lines) {
    return lines.stream().map(Console::escape).collect(Collectors.joining("\n"));
  }
}
