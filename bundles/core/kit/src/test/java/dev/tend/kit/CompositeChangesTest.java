package dev.tend.kit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Batch;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CompositeChangesTest {
  private final List<String> done = new ArrayList<>();

  private static Change change(Action action) {
    return Finding.change(Diff.of("field", "old", "new"), action);
  }

  private static Value.Mapping map(String key, String value) {
    return Value.Mapping.of(Map.of(key, value));
  }

  @Test
  void mergedChangesKeepWhatTheyLeaveAndThePriorStateOfTheirParts() {
    Change one = change(() -> {}).withLeft(map("a", "1")).withPriorOfParts(map("p", "1")).always();
    Change other = change(() -> {}).withLeft(map("b", "2")).withPriorOfParts(map("q", "2"));

    Change both = (Change) CompositeChanges.inSequence(one, Finding.inOrder(), other);

    assertThat(both.left()).isEqualTo(Value.Mapping.of(Map.of("a", "1", "b", "2")));
    assertThat(both.priorOfParts()).isEqualTo(Value.Mapping.of(Map.of("p", "1", "q", "2")));
    assertThat(both.isAlways()).isFalse();
    assertThat(((Change) CompositeChanges.inSequence(one, other.always())).isAlways()).isTrue();
    assertThat(((Change) CompositeChanges.followedBy(one, () -> {})).isAlways()).isTrue();
  }

  @Test
  void mergedChangesStillFormABatchAndAMemberThatFailsFirstStaysOutOfIt() throws Exception {
    Action reload = () -> done.add("reload");
    Action refused =
        () -> {
          throw new Failure("refused");
        };
    List<Batch.Member<?>> members =
        List.of(
                CompositeChanges.inSequence(
                    change(() -> done.add("mount a")),
                    CompositeChanges.followedBy(edit("a"), reload)),
                CompositeChanges.inSequence(
                    change(refused), CompositeChanges.followedBy(edit("b"), reload)),
                CompositeChanges.followedBy(edit("c"), reload),
                edit("d"))
            .stream()
            .<Batch.Member<?>>map(it -> ((Change) it).batchMember().orElseThrow())
            .toList();

    assertThat(members.stream().map(Batch.Member::key).distinct()).hasSize(1);
    assertThat(run(members.getFirst(), members)).containsOnlyKeys(members.get(1).item());
    assertThat(done).containsExactly("mount a", "edit [a, c, d]", "reload");
  }

  private Change edit(String name) {
    return CompositeChanges.batched(
        change(() -> done.add("edit " + name)),
        "fstab",
        name,
        items -> {
          done.add("edit " + items);
          return Map.of();
        });
  }

  @SuppressWarnings("unchecked") // Members with one key take the same batch.
  private static <T> Map<Object, Failure> run(Batch.Member<T> first, List<Batch.Member<?>> all)
      throws Exception {
    return Map.copyOf(first.batch().run(all.stream().map(it -> (T) it.item()).toList()));
  }
}
