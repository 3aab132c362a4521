package dev.tend.engine.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Footprint;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Surveyor;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.machine.Machine;
import dev.tend.engine.TestGraph;
import dev.tend.engine.ThingKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FootprintEdgesTest {
  public record Spec(Optional<Path> supplies, Optional<Path> reads, boolean absent) {}

  /** Its footprint is what its fields say, unless it is broken. */
  public static final class Parcel implements Resource<Spec>, Surveyor<Spec> {
    int surveys;
    boolean broken;

    @Override
    public Finding check(Spec want, Context context) {
      return Finding.inOrder();
    }

    @Override
    public Uids uids(Spec want) {
      return want.absent() ? Uids.NONE.absent() : Uids.NONE;
    }

    @Override
    public Map<Spec, Footprint> survey(List<Spec> wants, Machine machine) throws IOException {
      surveys++;
      if (broken) {
        throw new IOException("no database");
      }
      Map<Spec, Footprint> found = new HashMap<>();
      for (Spec want : wants) {
        found.put(want, new Footprint(uidsOf(want.supplies()), uidsOf(want.reads())));
      }
      return found;
    }

    private static List<Uid> uidsOf(Optional<Path> path) {
      return path.map(Uid::path).stream().toList();
    }
  }

  private final Parcel parcel = new Parcel();
  private final TestGraph testGraph =
      new TestGraph()
          .kind("parcel", parcel)
          .add("parcel[p]", Map.of("supplies", "/etc/app", "reads", "/etc/sources"));

  private List<String> edges() {
    CompiledGraph graph = testGraph.compile();
    assertThat(graph.notes()).isEmpty();
    return graph.stepEdges().stream()
        .map(link -> link.from().id().name() + ">" + link.to().id().name())
        .toList();
  }

  @Test
  void comesAfterWhatItReadsAndBeforeWhatItSupplies() {
    testGraph
        .add("source", Map.of("path", "/etc/sources/one"))
        .add("below", Map.of("path", "/etc/app/sites/one"))
        .add("edit", Map.of("edits", "/etc/app/main"))
        .add("beside", Map.of("path", "/etc/application"));

    assertThat(edges()).containsExactlyInAnyOrder("source>p", "p>below", "p>edit");
  }

  @Test
  void givesWayToOtherEdgesWithoutANote() {
    testGraph
        .add("folder", Map.of("path", "/etc/app"))
        .add("seed", Map.of("path", "/etc/app/seed"))
        .edge("seed", "parcel[p]");

    assertThat(edges()).containsExactlyInAnyOrder("folder>seed", "seed>p");
  }

  @Test
  void reversesBetweenAbsentResources() {
    testGraph
        .add("parcel[old]", Map.of("supplies", "/etc/old", "absent", true))
        .add("gone", Map.of("path", "/etc/old/conf", "absent", true));

    assertThat(edges()).containsExactly("gone>old");
  }

  @Test
  void eitherEndCanTurnItOff() {
    Map<String, Boolean> off = Map.of("autoedge", false);
    testGraph
        .add("below", Map.of("path", "/etc/app/one"), off)
        .add("parcel[quiet]", Map.of("supplies", "/etc/quiet"), off)
        .add("other", Map.of("path", "/etc/quiet/one"));

    assertThat(edges()).isEmpty();
  }

  @Test
  void aSurveyThatFailsCostsOnlyItsEdges() {
    parcel.broken = true;
    testGraph.add("below", Map.of("path", "/etc/app/one"));

    assertThat(testGraph.problems()).isEmpty();
    assertThat(edges()).isEmpty();
  }

  @Test
  void asksAKindOnceForAllItsResourcesAndNotAgainWhenOthersAreRebound() {
    CompiledGraph graph = testGraph.add("parcel[q]", "one").compile();

    assertThat(testGraph.kind("thing", new ThingKind()).rebind(graph)).isNotNull();

    assertThat(parcel.surveys).isOne();
  }
}
