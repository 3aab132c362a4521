package dev.tend.engine.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Edge;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.engine.TestGraph;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GraphCompilerTest {
  private static final int LONG_CHAIN = 100_000;
  private final TestGraph testGraph = new TestGraph();

  private List<String> edges() {
    return testGraph.compile().edges().stream()
        .map(e ->
            e.from().name()
                + ">"
                + e.to().name()
                + (e.notifies() ? " notify" : "")
                + (e.auto() ? " auto" : ""))
        .toList();
  }

  @Test
  void putsAPathAfterItsNearestManagedFolder() {
    testGraph
        .add("deep", Map.of("path", "/a/b/c/d"))
        .add("top", Map.of("path", "/a"))
        .add("mid", Map.of("path", "/a/b/"));
    testGraph.add("beside", Map.of("path", "/ab"));
    assertThat(edges()).containsExactlyInAnyOrder("top>mid auto", "mid>deep auto");
  }

  @Test
  void removesAChildBeforeItsFolder() {
    testGraph
        .add("folder", Map.of("path", "/a", "absent", true))
        .add("child", Map.of("path", "/a/b", "absent", true));
    assertThat(edges()).containsExactly("child>folder auto");
  }

  @Test
  void putsAnEditAfterTheOwnerOfItsFile() {
    testGraph.add("edit", Map.of("edits", "/a")).add("owner", Map.of("path", "/a"));
    assertThat(edges()).containsExactly("owner>edit auto");
  }

  @Test
  void othersStillAttachToAResourceThatWantsNoAutoEdges() {
    testGraph.add("top", Map.of("path", "/a")).add("deep", Map.of("path", "/a/b/c"));
    testGraph.add("mid", Map.of("path", "/a/b"), Map.of("autoedge", false));
    assertThat(edges()).containsExactly("mid>deep auto");
  }

  @Test
  void anAutoEdgeDoesNotEraseAWrittenNotify() {
    testGraph.add("top", Map.of("path", "/a")).add("child", Map.of("path", "/a/b"));
    testGraph.notifies("top", "child").edge("top", "child");
    assertThat(edges()).containsExactly("top>child notify");
  }

  @Test
  void dropsAnAutoEdgeThatWouldCloseACycleAndSaysSo() {
    testGraph
        .add("top", Map.of("path", "/a"))
        .add("child", Map.of("path", "/a/b"))
        .edge("child", "top");
    assertThat(edges()).containsExactly("child>top");
    assertThat(testGraph.compile().notes())
        .singleElement()
        .asString()
        .contains("thing[top] -> thing[child]", "cycle");
  }

  @Test
  void namesEveryCycleInFull() {
    testGraph.add("a", "b", "c", "outside", "self").edge("a", "b").edge("b", "c").edge("c", "a");
    testGraph.edge("c", "outside").edge("self", "self");
    assertThat(testGraph.problems())
        .hasSize(2)
        .anyMatch(p -> p.contains("thing[a] -> thing[b] -> thing[c] -> thing[a];"))
        .anyMatch(p -> p.contains("thing[self] -> thing[self];"))
        .noneMatch(p -> p.contains("outside"));
  }

  @Test
  void refusesTwoOwnersOfOnePathHoweverItIsSpelt() {
    testGraph.add("one", Map.of("path", "/a/b")).add("two", Map.of("path", "/a/./x/../b/"));
    assertThat(testGraph.problems())
        .singleElement()
        .asString()
        .contains("thing[two] manages the path /a/b", "thing[one] at site.yaml:1:1");
  }

  @Test
  void mergesIdenticalRepeatsAndRefusesOthers() {
    testGraph.add("a", Map.of("text", "x")).add("a", Map.of("text", "x"));
    assertThat(testGraph.compile().resources()).hasSize(1);
    testGraph.add("a", Map.of("text", "y"));
    assertThat(testGraph.problems())
        .singleElement()
        .asString()
        .contains("already declared differently at site.yaml:1:1");
  }

  @Test
  void aReferenceImpliesAnEdge() {
    testGraph.add("reader", Map.of("text", TestGraph.output("maker", "result"))).add("maker");
    assertThat(edges()).containsExactly("maker>reader");
  }

  @Test
  void reportsAllProblemsTogetherWithSuggestions() {
    testGraph.add("maker", "thnig[x]").add("typo", Map.of("txet", "x")).edge("makre", "typo");
    testGraph.add("reader", Map.of("text", TestGraph.output("maker", "reslut")));
    testGraph.add("identity", Map.of("path", TestGraph.output("maker", "result")));
    assertThat(testGraph.problems())
        .hasSize(5)
        .anyMatch(p -> p.endsWith("did you mean \"thing\"?"))
        .anyMatch(p -> p.endsWith("did you mean \"text\"?"))
        .anyMatch(p -> p.endsWith("did you mean thing[maker]?"))
        .anyMatch(p -> p.endsWith("did you mean \"result\"?"))
        .anyMatch(p -> p.endsWith("cannot be a reference"));
  }

  @Test
  void everythingCountsAsDeclaredWhileAKindIsMissing() {
    Uid unmanaged = Uid.path(Path.of("/unmanaged"));
    assertThat(testGraph.add("a").compile().declares(unmanaged)).isFalse();
    assertThat(testGraph.add("later[b]").compile().declares(unmanaged)).isTrue();
  }

  public static final class Ticker implements Resource<Ticker.Spec> {
    public record Spec() {}

    @Override
    public Finding check(Spec want, Context context) {
      return Finding.inOrder();
    }

    @Override
    public boolean notifiesByDefault() {
      return true;
    }
  }

  public static final class FaultyKind implements Resource<FaultyKind.Fields> {
    public record Fields() {}

    @Override
    public Finding check(Fields want, Context context) {
      return Finding.inOrder();
    }

    @Override
    public Uids uids(Fields want) {
      throw new IllegalStateException("oops");
    }
  }

  @Test
  void aFaultInAKindBreaksItsOwnStepsAndRefusesTheGraphOnlyWhenItIsValidated() {
    testGraph.kind("faulty", new FaultyKind()).add("a", "faulty[b]", "c");
    assertThat(testGraph.compile().steps())
        .hasExactlyElementsOfTypes(Step.Bound.class, Step.Broken.class, Step.Bound.class);
    assertThat(testGraph.problems())
        .singleElement()
        .asString()
        .contains("faulty[b]: a fault", "oops");
  }

  @Test
  void aKindMayMakeItsPlainEdgesNotify() {
    testGraph.kind("ticker", new Ticker()).add("ticker[t]", "a", "b");
    testGraph.edge("ticker[t]", "a").edge("ticker[t]", "b", Edge.Type.ORDER);
    assertThat(edges()).containsExactly("t>a notify", "t>b");
  }

  @Test
  void sortsAndDrawsALongChainAndNamesItWhenItCloses() {
    for (int i = LONG_CHAIN - 1; i >= 0; i--) {
      testGraph.add("r" + i);
      if (i > 0) {
        testGraph.edge("r" + (i - 1), "r" + i);
      }
    }
    String last = "r" + (LONG_CHAIN - 1);
    CompiledGraph graph = testGraph.compile();
    assertThat(graph.resources().getFirst().name()).isEqualTo("r0");
    assertThat(graph.resources().getLast().name()).isEqualTo(last);
    assertThat(graph.dot().lines().filter(line -> line.contains("->"))).hasSize(LONG_CHAIN - 1);
    assertThat(testGraph.edge(last, "r0").problems().getFirst().split(" -> ", -1))
        .hasSize(LONG_CHAIN + 1);
  }

  @Test
  void aNameStaysTextInDot() {
    assertThat(testGraph.add("a\"]; \\N\n&lt;").compile().dot())
        .contains("label=\"thing[a\\\"]; \\\\N\\n&amp;lt;]\"");
  }
}
