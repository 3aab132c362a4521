package dev.tend.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ChangeBuilderTest {
  private final List<String> done = new ArrayList<>();

  private ChangeBuilder compare(String zone, String server) {
    return new ChangeBuilder()
        .compare("zone", zone, "UTC", () -> done.add("zone"))
        .compare("server", server, "pool", () -> done.add("server"));
  }

  @Test
  void equalPropertiesAreInOrderDespiteAnActionThatIsNotShown() {
    assertThat(compare("UTC", "pool").add(() -> done.add("reload")).finding())
        .isEqualTo(Finding.inOrder());
  }

  @Test
  void onlyWhatDiffersIsShownRememberedAndMended() throws Exception {
    Change change = (Change) compare("UTC", "").add(() -> done.add("reload")).finding();

    assertThat(change.diffs()).containsExactly(Diff.of("server", Optional.empty(), "pool"));
    assertThat(change.prior()).isEqualTo(Value.Mapping.of(Map.of("server", "")));
    assertThat(change.left()).isEqualTo(Value.Mapping.of(Map.of("server", "pool")));
    assertThat(change.waitsForPackages()).isFalse();
    assertThat(done).isEmpty();
    change.action().run();
    assertThat(done).containsExactly("server", "reload");
  }

  @Test
  void anActionThatFailsEndsTheChangeWithItsOwnFailure() {
    Failure failure = new Failure("busy").checkAgain();
    Action failing =
        () -> {
          throw failure;
        };
    Change change =
        compare("CET", "pool").add(failing).add(() -> done.add("late")).change(true, true);

    assertThatThrownBy(change.action()::run).isSameAs(failure);
    assertThat(done).containsExactly("zone");
  }

  @Test
  void theVerbFollowsFromWhetherTheThingComesOrGoes() {
    ChangeBuilder change = compare("CET", "pool").waitingForPackages();

    assertThat(change.change(false, true).verb()).isEqualTo(Change.Verb.CREATE);
    assertThat(change.change(true, false).verb()).isEqualTo(Change.Verb.REMOVE);
    assertThat(change.change(true, true).verb()).isEqualTo(Change.Verb.UPDATE);
    assertThat(change.change(true, true).waitsForPackages()).isTrue();
  }

  @Test
  void theFingerprintCoversWhatIsOnlyRemembered() {
    Change one = compare("CET", "pool").remember("key", "a", "").change(true, true);
    Change other = compare("CET", "pool").remember("key", "b", "").change(true, true);

    assertThat(one.fingerprint()).isNotEqualTo(other.fingerprint());
  }

  @Test
  void anUndoTellsOriginalValuesFromThoseThatTendLeftAndFromEdits() {
    PropertyHistory history = historyOf(compare("CET", "pool").change(true, true));

    assertThat(history.prior()).isEqualTo(Map.of("zone", "CET"));
    assertThat(history.left()).isEqualTo(Map.of("zone", "UTC"));
    assertThat(List.of("CET", "UTC", "JST"))
        .filteredOn(it -> history.isEdited("zone", it))
        .containsExactly("JST");
    assertThat(history.isEdited("server", "never changed by Tend")).isFalse();
  }

  @Test
  void aValueIsNotTakenForAnEditIfTheLedgerLacksWhatTendLeft() {
    Change old = compare("CET", "pool").change(true, true).withLeft(Value.Mapping.EMPTY);

    assertThat(historyOf(old).isEdited("zone", "JST")).isFalse();
  }

  @Test
  void aBackupComesBackButShowsInNoValue() throws IOException {
    Change change = compare("CET", "pool").backUp("key", Bytes.utf8("hunter2")).change(true, true);

    assertThat(historyOf(change).backup("key")).contains(Bytes.utf8("hunter2"));
    assertThat(historyOf(change).backup("zone")).isEmpty();
    assertThat(historyOf(change).prior()).containsKey("key");
    assertThat(change.prior() + change.fingerprint()).doesNotContain("hunter2");
  }

  private static PropertyHistory historyOf(Change change) {
    return new PropertyHistory(new PastOfChange(change));
  }
}
