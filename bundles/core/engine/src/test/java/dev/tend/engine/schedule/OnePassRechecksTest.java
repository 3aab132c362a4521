package dev.tend.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Recheck;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.engine.Outcome;
import dev.tend.engine.Status;
import dev.tend.engine.TestGraph;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A single pass, with resources that edit one file and that others may disturb. */
class OnePassRechecksTest {
  private final ScriptedScheduler script =
      new ScriptedScheduler(new Scheduler.Policy(false, false, 0, false));

  /** Edits the file /conf. */
  public static final class Editor implements Resource<Editor.Spec> {
    public record Spec(boolean independent) {}

    @Override
    public Finding check(Spec want, Context context) {
      throw new AssertionError("the test should answer for this check");
    }

    @Override
    public Uids uids(Spec want) {
      return Uids.NONE
          .edits(Uid.path(Path.of("/conf")))
          .rechecked(want.independent() ? Recheck.AFTER_OTHER_KINDS : Recheck.AFTER_ANY_CHANGE);
    }
  }

  private static TestGraph editors(String... ids) {
    return new TestGraph().kind("edit", new Editor()).add(ids);
  }

  @Test
  void editorsOfOneFileRunTogetherButNotBesideAnotherUserOfIt() {
    script.load(
        editors("edit[a]", "edit[b]")
            .add("whole", Map.of("edits", "/conf"))
            .add("edit[c]", "edit[d]"));
    assertThat(script.running()).containsExactly("a", "b");
    script.inOrder("a", "b");
    assertThat(script.running()).containsExactly("whole");
    script.inOrder("whole");
    assertThat(script.running()).containsExactly("c", "d");
  }

  @Test
  void editsWhoseChecksEndOneAfterAnotherStillFormOneBatch() {
    script.load(editors("edit[a]", "edit[b]", "edit[c]"));
    for (String name : List.of("a", "b", "c")) {
      script.pass(1500);
      script.finds(name, ScriptedScheduler.CHANGE.batched("conf", name, _ -> Map.of()));
    }
    assertThat(script.actions).containsExactly(List.of("a", "b", "c"));
  }

  @Test
  void whatALaterChangeHasUndoneIsRepairedBeforeThePassEnds() {
    script.load(editors("edit[a]", "command"));
    script.inOrder("a");
    script.changes("command");
    assertThat(script.running()).containsExactly("a");
    script.changes("a");
    assertThat(script.scheduler.isIdle()).isTrue();
    assertThat(script.entry("a").outcome().result()).isEqualTo(Outcome.Result.CHANGED);
  }

  @Test
  void resourcesThatContradictEachOtherEndThePassWithAFailureThatNamesTheOther() {
    script.load(editors("edit[a]", "edit[b]", "edit[next]").edge("edit[a]", "edit[next]"));
    script.changes("a");
    script.changes("next");
    script.changes("b");
    script.inOrder("b");
    script.changes("a");
    script.inOrder("next");
    script.changes("b");
    script.finds("a", ScriptedScheduler.CHANGE);

    assertThat(script.scheduler.isIdle()).isTrue();
    assertThat(script.state("a")).isEqualTo(Status.State.FAILED);
    assertThat(script.entry("a").outcome().reason()).contains("last by edit[b]");
    assertThat(script.entry("next").outcome().result()).isEqualTo(Outcome.Result.CHANGED);
  }

  @Test
  void nothingIsCheckedTwiceAfterChangesThatCannotDisturbIt() {
    Map<String, ?> independent = Map.of("independent", true);
    script.load(editors().add("edit[a]", independent).add("edit[b]", independent));
    script.changes("a");
    script.changes("b");
    assertThat(script.scheduler.isIdle()).isTrue();
  }

  @Test
  void aResourceThatLackedSomethingGetsAnotherTurnOnceAnUnrelatedOneHasChanged() {
    script.load(editors("edit[a]", "edit[never]", "package"));
    script.finds("a", Finding.unknown("there is no folder"));
    script.finds("never", Finding.unknown("there is no user"));
    script.changes("package");
    script.inOrder("a");
    script.finds("never", Finding.unknown("there is no user"));

    assertThat(script.scheduler.isIdle()).isTrue();
    assertThat(script.state("a")).isEqualTo(Status.State.OK);
    assertThat(script.state("never")).isEqualTo(Status.State.FAILED);
  }
}
