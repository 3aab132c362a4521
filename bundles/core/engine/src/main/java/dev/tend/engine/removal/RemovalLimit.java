package dev.tend.engine.removal;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Uid;
import dev.tend.engine.Removals;
import dev.tend.engine.compile.PendingUndo;
import dev.tend.engine.purge.PendingDeletion;
import dev.tend.engine.spi.UndoRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Counts the removals that are due, whatever makes them, against {@code --max-removals}. */
final class RemovalLimit {
  private final Removals rules;
  private final boolean onePass;

  /** The numbers of records, and the UIDs of entries, that are approved or already released. */
  private final Set<Object> allowed = new HashSet<>();

  /** One pass finds its removals one mirror after another, and they count together. */
  private int spent;

  RemovalLimit(Removals rules, boolean onePass) {
    this.rules = rules;
    this.onePass = onePass;
  }

  /**
   * One removal.
   *
   * @param key the number of its record, or the UID of its entry
   * @param emptyMirror the mirror that makes it, if that one's source is empty
   */
  record Item(Object key, ResourceId shown, Optional<ResourceId> emptyMirror) {}

  /** A file that is undone and purged too counts once. What Tend never changed does not count. */
  static List<Item> itemsOf(List<PendingUndo> undos, List<PendingDeletion> deletions) {
    List<Item> items = new ArrayList<>();
    Set<Uid> counted = new HashSet<>();
    for (PendingUndo undo : undos) {
      UndoRecord record = undo.record();
      if (record.trace().isPresent()) {
        items.add(new Item(record.number(), record.id(), Optional.empty()));
        counted.addAll(record.owned());
      }
    }
    for (PendingDeletion deletion : deletions) {
      if (counted.add(deletion.entry())) {
        Optional<ResourceId> emptyMirror =
            deletion.fromEmptySource() ? Optional.of(deletion.by()) : Optional.empty();
        items.add(new Item(deletion.entry(), deletion.shown(), emptyMirror));
      }
    }
    return items;
  }

  /**
   * Why these need approval, if they do, even where the settings give it. Others that will soon be
   * due count with them.
   */
  Optional<String> objectionTo(List<Item> items, int soonDue) {
    int count = 0;
    for (Item item : rules.destroy() ? List.<Item>of() : items) {
      if (!isAllowed(item)) {
        count++;
        if (item.emptyMirror().isPresent()) {
          return Optional.of("the source of " + item.emptyMirror().get() + " is empty");
        }
      }
    }
    int total = spent + count + soonDue;
    return count == 0 || total <= rules.most()
        ? Optional.empty()
        : Optional.of(
            "%d removals are more than --max-removals (%d) allows".formatted(total, rules.most()));
  }

  boolean isAllowed(Item item) {
    return allowed.contains(item.key());
  }

  void allow(List<Item> items) {
    for (Item item : items) {
      if (allowed.add(item.key()) && onePass) {
        spent++;
      }
    }
  }

  /** What comes due a second time must be counted again. */
  void forgetAllBut(List<Item> due) {
    Set<Object> keys = new HashSet<>();
    for (Item item : due) {
      keys.add(item.key());
    }
    allowed.retainAll(keys);
  }
}
