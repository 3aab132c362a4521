package dev.tend.service.web;

import dev.tend.api.graph.Barriers;
import dev.tend.api.graph.ResourceId;
import dev.tend.control.output.PlainText;
import dev.tend.control.view.RoleText;
import dev.tend.engine.Outline;
import dev.tend.engine.Status;
import dev.tend.kit.json.JsonObject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The graph as it is drawn. A large one shows what needs attention, and folds the rest by kind and
 * state, so that the browser's work does not grow with the graph.
 */
final class FoldedGraph {
  static final int MAX_UNFOLDED = 60;
  static final int MAX_RECENT = 8;

  /** In a large graph, this many resources of each state other than ok are shown. */
  private static final int MAX_PER_STATE = 15;

  private static final int MAX_NEIGHBOURS = 12;

  /** An edge from a node that is drawn. It is followed through barriers, which are not drawn. */
  private record Reach(String from, ResourceId to, boolean notifies) {}

  private final List<Outline.Arrow> arrows;
  private final boolean filtered;

  /** Those that the filter lets through, in the graph's order. */
  private final Map<ResourceId, Status.Entry> entries = new LinkedHashMap<>();

  private final Set<ResourceId> shown = new HashSet<>();

  /** Each word of the filter must be the resource's state, or a part of its id or its role. */
  FoldedGraph(List<Status.Entry> resources, List<Outline.Arrow> arrows, String filter) {
    this.arrows = arrows;
    filtered = !filter.isBlank();
    List<String> words = List.of(filter.strip().toLowerCase(Locale.ROOT).split("\\s+", -1));
    for (Status.Entry entry : resources) {
      if (!filtered || matches(entry, words)) {
        entries.putIfAbsent(entry.outcome().id(), entry);
      }
    }
  }

  private static boolean matches(Status.Entry entry, List<String> words) {
    StringBuilder names = new StringBuilder(entry.outcome().id().toString());
    entry.uses().forEach(use -> names.append(' ').append(use));
    String id = names.toString().toLowerCase(Locale.ROOT);
    return words.stream().allMatch(word -> id.contains(word) || word.equals(stateOf(entry)));
  }

  static String stateOf(Status.Entry entry) {
    return PlainText.word(entry.state());
  }

  int matches() {
    return entries.size();
  }

  /** Decides which resources get a node of their own. The others are folded. */
  void chooseShown(String selected, List<ResourceId> recent) {
    if (entries.size() <= MAX_UNFOLDED) {
      shown.addAll(entries.keySet());
      return;
    }
    Map<String, Integer> counts = new HashMap<>();
    Set<ResourceId> central = new HashSet<>();
    entries.forEach((id, entry) -> {
      String state = stateOf(entry);
      boolean notable = filtered || !(state.equals("ok") || state.equals("pending"));
      if (notable && counts.merge(state, 1, Integer::sum) <= MAX_PER_STATE) {
        shown.add(id);
      }
      if (id.toString().equals(selected)
          || (shown.contains(id) && entry.state() == Status.State.FAILED)) {
        central.add(id);
      }
    });
    shown.addAll(central);
    recent.stream().filter(entries::containsKey).forEach(shown::add);
    shown.addAll(
        arrows.stream()
            .filter(arrow -> central.contains(arrow.from()) || central.contains(arrow.to()))
            .map(arrow -> central.contains(arrow.from()) ? arrow.to() : arrow.from())
            .filter(id -> entries.containsKey(id) && !shown.contains(id))
            .limit(MAX_NEIGHBOURS)
            .toList());
  }

  /** The id of a fold is the filter that opens it. */
  private String nodeOf(Status.Entry entry) {
    ResourceId id = entry.outcome().id();
    return shown.contains(id) ? id.toString() : id.kind() + "[ " + stateOf(entry);
  }

  List<JsonObject> nodes() {
    Map<String, List<Status.Entry>> nodes =
        entries.values().stream()
            .collect(Collectors.groupingBy(this::nodeOf, LinkedHashMap::new, Collectors.toList()));
    return nodes.values().stream().map(this::node).toList();
  }

  private JsonObject node(List<Status.Entry> members) {
    ResourceId first = members.getFirst().outcome().id();
    return JsonObject.of(
        "id",
        nodeOf(members.getFirst()),
        "kind",
        first.kind(),
        "name",
        shown.contains(first) ? first.name() : "",
        "role",
        shown.contains(first) ? RoleText.of(members.getFirst().uses()) : "",
        "state",
        stateOf(members.getFirst()),
        "folded",
        shown.contains(first) ? 0 : members.size());
  }

  List<JsonObject> edges() {
    Map<List<String>, Boolean> notifying = new LinkedHashMap<>();
    Map<ResourceId, List<Outline.Arrow>> fromBarriers =
        arrows.stream()
            .filter(arrow -> Barriers.isBarrier(arrow.from()))
            .collect(Collectors.groupingBy(Outline.Arrow::from));
    Set<Reach> seen = new HashSet<>();
    Deque<Reach> open = new ArrayDeque<>();
    for (Outline.Arrow arrow : arrows) {
      Status.Entry from = entries.get(arrow.from());
      if (from != null) {
        open.add(new Reach(nodeOf(from), arrow.to(), arrow.notifies()));
      }
    }
    for (Reach at = open.poll(); at != null; at = open.poll()) {
      Status.Entry to = entries.get(at.to());
      if (to == null && seen.add(at)) {
        for (Outline.Arrow next : fromBarriers.getOrDefault(at.to(), List.of())) {
          open.add(new Reach(at.from(), next.to(), at.notifies() && next.notifies()));
        }
      } else if (to != null && !at.from().equals(nodeOf(to))) {
        notifying.merge(List.of(at.from(), nodeOf(to)), at.notifies(), Boolean::logicalOr);
      }
    }
    List<JsonObject> objects = new ArrayList<>();
    notifying.forEach((ends, notifies) ->
        objects.add(
            JsonObject.of("from", ends.getFirst(), "to", ends.getLast(), "notify", notifies)));
    return objects;
  }
}
