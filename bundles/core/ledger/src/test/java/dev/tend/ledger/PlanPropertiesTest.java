package dev.tend.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.engine.Outcome;
import dev.tend.engine.Plan;
import dev.tend.engine.Removals;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plans from one random graph to another. Each seed is one pair. */
@Timeout(60)
class PlanPropertiesTest {
  private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f", "g", "h");

  static IntStream seeds() {
    return IntStream.range(0, 80);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aPlanKeepsEveryOrderAndLeavesOnlyWhatAlwaysChanges(int seed, @TempDir Path prefix)
      throws Exception {
    Random random = new Random(seed);
    try (LedgerFixture shop = new LedgerFixture(prefix)) {
      shop.board.slots.putAll(Map.of("a", "the user's", "hub", "up"));
      Map<String, String> start = Map.copyOf(shop.board.slots);
      List<Edge> before = declareAtRandom(shop, random);
      assertThat(shop.apply().healthy()).isTrue();
      List<Edge> after = declareAtRandom(shop, random);

      Plan plan = shop.plan();
      requireOrder(plan, after, false);
      requireOrder(
          plan, before.reversed().stream().map(PlanPropertiesTest::reversed).toList(), true);
      requireProviderAroundItsUsers(plan, shop);
      assertThat(shop.apply(plan.save()).healthy()).isTrue();
      assertThat(shop.board.log.stream().filter(line -> !line.endsWith("hub")).count())
          .as("actions")
          .isLessThanOrEqualTo(
              count(plan, Outcome.Result.CHANGED) + count(plan, Outcome.Result.UNKNOWN));

      for (Plan.Entry entry : shop.plan().entries()) {
        Outcome outcome = entry.outcome();
        // What reads the output of an "always" change stays unknown, and that is no change.
        assertThat(outcome.result() != Outcome.Result.CHANGED || outcome.always())
            .as("%s", outcome)
            .isTrue();
      }
      requireReferencesResolved(shop);
      assertThat(shop.apply(new Removals(0, false, false, true)).healthy()).isTrue();
      assertThat(shop.board.slots).isEqualTo(start);
    }
  }

  private static long count(Plan plan, Outcome.Result result) {
    return plan.entries().stream().filter(entry -> entry.outcome().result() == result).count();
  }

  private static Edge reversed(Edge edge) {
    return new Edge(edge.to(), edge.from(), edge.type(), edge.place());
  }

  /** Gives the edges, with those that references imply. */
  private static List<Edge> declareAtRandom(LedgerFixture shop, Random random) {
    shop.drop(NAMES.toArray(String[]::new));
    List<String> names = new ArrayList<>(NAMES);
    Collections.shuffle(names, random);
    names = names.subList(0, 2 + random.nextInt(7));
    List<Edge> implied = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Map<String, Object> fields =
          new HashMap<>(Map.of("text", "v" + random.nextInt(2), "always", random.nextInt(10) == 0));
      if (i > 0 && random.nextInt(4) == 0) {
        ResourceId producer = LedgerFixture.id(names.get(random.nextInt(i)));
        fields.put("text", new Value.Reference(producer, "text", Place.NOWHERE));
        implied.add(
            new Edge(producer, LedgerFixture.id(names.get(i)), Edge.Type.ORDER, Place.NOWHERE));
      }
      if (random.nextInt(4) == 0) {
        fields.put("line", "hub");
      }
      shop.declare(names.get(i), fields, true);
      for (String earlier : names.subList(0, i)) {
        if (random.nextInt(4) == 0) {
          shop.edge(
              earlier, names.get(i), random.nextInt(4) == 0 ? Edge.Type.NOTIFY : Edge.Type.ORDER);
        }
      }
    }
    implied.addAll(shop.edges);
    return implied;
  }

  /**
   * Each path of edges between two changes, or between two removals, must be a path of the plan.
   */
  private static void requireOrder(Plan plan, List<Edge> edges, boolean removals) {
    Map<ResourceId, Integer> nodes = new HashMap<>();
    for (int i = 0; i < plan.operations().size(); i++) {
      Plan.Operation operation = plan.operations().get(i);
      int index = i;
      assertThat(operation.after())
          .as("only earlier nodes, and so no cycle")
          .allMatch(earlier -> earlier < index);
      if (operation.work() == Plan.Work.APPLY
          && operation.label().startsWith("remove") == removals) {
        nodes.put(plan.entries().get(operation.entry().orElseThrow()).outcome().id(), i);
      }
    }
    nodes.forEach((id, node) -> {
      Deque<ResourceId> open = new ArrayDeque<>(List.of(id));
      for (ResourceId at = open.poll(); at != null; at = open.poll()) {
        for (Edge edge : edges) {
          if (edge.to().equals(at) && nodes.containsKey(edge.from())) {
            assertThat(before(plan, node)).as("before %s", id).contains(nodes.get(edge.from()));
          } else if (edge.to().equals(at) && !removals) {
            open.add(edge.from());
          }
        }
      }
    });
  }

  private static Set<Integer> before(Plan plan, int node) {
    Set<Integer> found = new HashSet<>(plan.operations().get(node).after());
    plan.operations().get(node).after().forEach(earlier -> found.addAll(before(plan, earlier)));
    return found;
  }

  private static void requireProviderAroundItsUsers(Plan plan, LedgerFixture shop) {
    List<Plan.Work> works = plan.operations().stream().map(Plan.Operation::work).toList();
    assertThat(Collections.frequency(works, Plan.Work.OPEN))
        .isLessThan(2)
        .isEqualTo(Collections.frequency(works, Plan.Work.CLOSE));
    for (int i = 0; i < works.size(); i++) {
      Declaration declared =
          works.get(i) != Plan.Work.APPLY
              ? null
              : shop.resources.get(
                  plan.entries()
                      .get(plan.operations().get(i).entry().orElseThrow())
                      .outcome()
                      .id()
                      .name());
      if (declared != null && declared.fields().get("line").isPresent()) {
        assertThat(before(plan, i)).contains(works.indexOf(Plan.Work.OPEN));
        assertThat(before(plan, works.indexOf(Plan.Work.CLOSE))).contains(i);
      }
    }
  }

  private static void requireReferencesResolved(LedgerFixture shop) {
    shop.resources.forEach((name, declared) -> {
      Value text = declared.fields().get("text").orElseThrow();
      assertThat(shop.board.slots)
          .containsEntry(
              name,
              text instanceof Value.Reference reference
                  ? shop.board.slots.get(reference.resource().name())
                  : text.toString());
    });
  }
}
