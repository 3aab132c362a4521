package dev.tend.service.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Barriers;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.RoleUse;
import dev.tend.engine.Outcome;
import dev.tend.engine.Outline;
import dev.tend.engine.Status;
import dev.tend.kit.json.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FoldedGraphTest {

  private static Status.Entry entry(String name, Status.State state) {
    boolean failed = state == Status.State.FAILED;
    Outcome.Result result = failed ? Outcome.Result.FAILED : Outcome.Result.UNCHANGED;
    var outcome =
        new Outcome(
            new ResourceId("noop", name),
            result,
            Optional.empty(),
            List.of(),
            false,
            false,
            false,
            failed ? "broke" : "",
            "");
    return new Status.Entry(state, outcome, false);
  }

  /** A hundred resources, of which n7 has failed. */
  private static FoldedGraph large(String filter, String selected) {
    List<Status.Entry> entries =
        IntStream.range(0, 100)
            .mapToObj(i -> entry("n" + i, i == 7 ? Status.State.FAILED : Status.State.OK))
            .toList();
    var edge =
        new Outline.Arrow(new ResourceId("noop", "n7"), new ResourceId("noop", "n8"), true, false);
    FoldedGraph graph = new FoldedGraph(entries, List.of(edge), filter);
    graph.chooseShown(selected, List.of());
    return graph;
  }

  private static List<String> nodesOf(FoldedGraph graph) {
    return graph.nodes().stream().map(it -> it.text("id") + " " + it.number("folded")).toList();
  }

  @Test
  void aLargeGraphShowsAFailureItsNeighbourAndTheSelectionAndFoldsTheRest() {
    FoldedGraph graph = large("", "noop[n50]");

    assertThat(nodesOf(graph))
        .containsExactly("noop[ ok 97", "noop[n7] 0", "noop[n8] 0", "noop[n50] 0");
    assertThat(graph.edges())
        .containsExactly(JsonObject.of("from", "noop[n7]", "to", "noop[n8]", "notify", true));
  }

  @Test
  void aResourceShowsItsRoleAndEdgesAreDrawnThroughBarriers() {
    Outcome a = entry("a", Status.State.OK).outcome();
    var use = new RoleUse("vhost", "shop", Place.NOWHERE, Optional.empty());
    List<Status.Entry> entries =
        List.of(
            new Status.Entry(Status.State.OK, a, false, List.of(use)), entry("b", Status.State.OK));
    List<Outline.Arrow> arrows =
        List.of(
            new Outline.Arrow(a.id(), Barriers.endOf("shop"), true, false),
            new Outline.Arrow(Barriers.endOf("shop"), new ResourceId("noop", "b"), false, false));
    FoldedGraph graph = new FoldedGraph(entries, arrows, "");
    graph.chooseShown("", List.of());

    assertThat(graph.nodes().getFirst().text("role")).isEqualTo("role[shop] (vhost)");
    assertThat(graph.edges())
        .containsExactly(JsonObject.of("from", "noop[a]", "to", "noop[b]", "notify", false));
    assertThat(new FoldedGraph(entries, arrows, "vhost").matches()).isEqualTo(1);
  }

  @Test
  void eachWordOfTheFilterMustMatchTheNameOrTheState() {
    assertThat(nodesOf(large("N7 failed", ""))).containsExactly("noop[n7] 0");
    assertThat(large("n7", "").matches()).isEqualTo(11);
  }
}
