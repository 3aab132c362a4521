package dev.tend.engine.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Edge;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.engine.Sketch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GraphCompilerTest {
  private static final int LONG_CHAIN = 100_000;
  private final Sketch sketch = new Sketch();

  private List<String> edges() {
    return sketch.compile().edges().stream()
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
    sketch
        .add("deep", Map.of("path", "/a/b/c/d"))
        .add("top", Map.of("path", "/a"))
        .add("mid", Map.of("path", "/a/b/"));
    sketch.add("beside", Map.of("path", "/ab"));
    assertThat(edges()).containsExactlyInAnyOrder("top>mid auto", "mid>deep auto");
  }

  @Test
  void removesAChildBeforeItsFolder() {
    sketch
        .add("folder", Map.of("path", "/a", "absent", true))
        .add("child", Map.of("path", "/a/b", "absent", true));
    assertThat(edges()).containsExactly("child>folder auto");
  }

  @Test
  void putsAnEditAfterTheOwnerOfItsFile() {
    sketch.add("edit", Map.of("edits", "/a")).add("owner", Map.of("path", "/a"));
    assertThat(edges()).containsExactly("owner>edit auto");
  }

  @Test
  void othersStillAttachToAResourceThatWantsNoAutoEdges() {
    sketch.add("top", Map.of("path", "/a")).add("deep", Map.of("path", "/a/b/c"));
    sketch.add("mid", Map.of("path", "/a/b"), Map.of("autoedge", false));
    assertThat(edges()).containsExactly("mid>deep auto");
  }

  @Test
  void anAutoEdgeDoesNotEraseAWrittenNotify() {
    sketch.add("top", Map.of("path", "/a")).add("child", Map.of("path", "/a/b"));
    sketch.notifies("top", "child").edge("top", "child");
    assertThat(edges()).containsExactly("top>child notify");
  }

  @Test
  void dropsAnAutoEdgeThatWouldCloseACycleAndSaysSo() {
    sketch
        .add("top", Map.of("path", "/a"))
        .add("child", Map.of("path", "/a/b"))
        .edge("child", "top");
    assertThat(edges()).containsExactly("child>top");
    assertThat(sketch.compile().notes())
        .singleElement()
        .asString()
        .contains("thing[top] -> thing[child]", "cycle");
  }

  @Test
  void namesEveryCycleInFull() {
    sketch.add("a", "b", "c", "outside", "self").edge("a", "b").edge("b", "c").edge("c", "a");
    sketch.edge("c", "outside").edge("self", "self");
    assertThat(sketch.problems())
        .hasSize(2)
        .anyMatch(p -> p.contains("thing[a] -> thing[b] -> thing[c] -> thing[a];"))
        .anyMatch(p -> p.contains("thing[self] -> thing[self];"))
        .noneMatch(p -> p.contains("outside"));
  }

  @Test
  void refusesTwoOwnersOfOnePathHoweverItIsSpelt() {
    sketch.add("one", Map.of("path", "/a/b")).add("two", Map.of("path", "/a/./x/../b/"));
    assertThat(sketch.problems())
        .singleElement()
        .asString()
        .contains("thing[two] manages the path /a/b", "thing[one] at site.yaml:1:1");
  }

  @Test
  void mergesIdenticalRepeatsAndRefusesOthers() {
    sketch.add("a", Map.of("text", "x")).add("a", Map.of("text", "x"));
    assertThat(sketch.compile().resources()).hasSize(1);
    sketch.add("a", Map.of("text", "y"));
    assertThat(sketch.problems())
        .singleElement()
        .asString()
        .contains("already declared differently at site.yaml:1:1");
  }

  @Test
  void aReferenceImpliesAnEdge() {
    sketch.add("reader", Map.of("text", Sketch.output("maker", "result"))).add("maker");
    assertThat(edges()).containsExactly("maker>reader");
  }

  @Test
  void reportsAllProblemsTogetherWithSuggestions() {
    sketch.add("maker", "thnig[x]").add("typo", Map.of("txet", "x")).edge("makre", "typo");
    sketch.add("reader", Map.of("text", Sketch.output("maker", "reslut")));
    sketch.add("identity", Map.of("path", Sketch.output("maker", "result")));
    assertThat(sketch.problems())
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
    assertThat(sketch.add("a").compile().declares(unmanaged)).isFalse();
    assertThat(sketch.add("later[b]").compile().declares(unmanaged)).isTrue();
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
    sketch.kind("faulty", new FaultyKind()).add("a", "faulty[b]", "c");
    assertThat(sketch.compile().steps())
        .hasExactlyElementsOfTypes(Step.Bound.class, Step.Broken.class, Step.Bound.class);
    assertThat(sketch.problems()).singleElement().asString().contains("faulty[b]: a fault", "oops");
  }

  @Test
  void aKindMayMakeItsPlainEdgesNotify() {
    sketch.kind("ticker", new Ticker()).add("ticker[t]", "a", "b");
    sketch.edge("ticker[t]", "a").edge("ticker[t]", "b", Edge.Type.ORDER);
    assertThat(edges()).containsExactly("t>a notify", "t>b");
  }

  @Test
  void sortsAndDrawsALongChainAndNamesItWhenItCloses() {
    for (int i = LONG_CHAIN - 1; i >= 0; i--) {
      sketch.add("r" + i);
      if (i > 0) {
        sketch.edge("r" + (i - 1), "r" + i);
      }
    }
    String last = "r" + (LONG_CHAIN - 1);
    CompiledGraph graph = sketch.compile();
    assertThat(graph.resources().getFirst().name()).isEqualTo("r0");
    assertThat(graph.resources().getLast().name()).isEqualTo(last);
    assertThat(graph.dot().lines().filter(line -> line.contains("->"))).hasSize(LONG_CHAIN - 1);
    assertThat(sketch.edge(last, "r0").problems().getFirst().split(" -> ", -1))
        .hasSize(LONG_CHAIN + 1);
  }

  @Test
  void aNameStaysTextInDot() {
    assertThat(sketch.add("a\"]; \\N\n&lt;").compile().dot())
        .contains("label=\"thing[a\\\"]; \\\\N\\n&amp;lt;]\"");
  }
}
