package dev.tend.resource.svc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.PackageLocks;
import dev.tend.api.machine.Processes;
import dev.tend.resource.svc.SvcKind.Spec;
import dev.tend.resource.svc.SvcKind.State;
import dev.tend.service.systemd.FakeSystemd;
import dev.tend.service.systemd.SystemdClient;
import dev.tend.service.systemd.UnitName;
import dev.tend.service.systemd.UnitStartup;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the kind decides, against a fake systemd. The end-to-end tests use a real one. */
class SvcKindTest {
  private static final Spec RUNNING = spec(State.RUNNING, null);

  private final SvcKind kind = new SvcKind();
  private final FakeSystemd systemd = new FakeSystemd();
  private Optional<String> transaction = Optional.empty();
  private Cause cause = Cause.START;

  private final PackageLocks locks =
      stub(PackageLocks.class, Map.of("openTransaction", () -> transaction));
  private final Processes noJournal =
      stub(
          Processes.class,
          Map.of(
              "run",
              () -> {
                throw new Failure("there is no journal");
              }));
  private final Machine machine =
      stub(Machine.class, Map.of("packageLocks", () -> locks, "processes", () -> noJournal));
  @AutoClose private final SystemdClient client = systemd.client(machine);
  private final Context context =
      stub(
          Context.class,
          Map.of(
              "use",
              () -> client,
              "machine",
              () -> machine,
              "cause",
              () -> cause,
              "planning",
              Optional::empty));

  private static <T> T stub(Class<T> type, Map<String, Callable<?>> methods) {
    InvocationHandler handler =
        (proxy, method, arguments) ->
            method.isDefault()
                ? InvocationHandler.invokeDefault(proxy, method, arguments)
                : methods.get(method.getName()).call();
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static Spec spec(State state, UnitStartup startup) {
    return new Spec(
        FakeSystemd.UNIT,
        Optional.ofNullable(state),
        Optional.ofNullable(startup),
        false,
        Optional.empty(),
        Optional.empty(),
        false);
  }

  private Change apply(Spec want) throws Exception {
    Change change = (Change) kind.check(want, context);
    assertThat(systemd.changes).as("what the check has changed").isEmpty();
    change.action().run();
    return change;
  }

  /** Takes the keys and values that the ledger of any release holds for this kind. */
  private Finding undo(Map<String, String> prior, Map<String, String> left) throws Exception {
    Past past =
        stub(
            Past.class,
            Map.of("prior", () -> Value.Mapping.of(prior), "left", () -> Value.Mapping.of(left)));
    return kind.undo(RUNNING, past, context);
  }

  @Test
  void aUnitIsEnabledBeforeItIsStartedAndIsThenInOrder() throws Exception {
    Spec want = spec(State.RUNNING, UnitStartup.ENABLED);

    Change change = apply(want);

    assertThat(systemd.changes).containsExactly("EnableUnitFiles", "Reload", "StartUnit");
    assertThat(change.prior())
        .isEqualTo(Value.Mapping.of(Map.of("state", "stopped", "startup", "disabled")));
    assertThat(change.left())
        .isEqualTo(Value.Mapping.of(Map.of("state", "running", "startup", "enabled")));
    assertThat(change.waitsForPackages()).isTrue();
    assertThat(kind.check(want, context)).isEqualTo(Finding.inOrder());
  }

  @Test
  void aUnitIsStoppedBeforeItIsMasked() throws Exception {
    systemd.activeState = "active";

    apply(spec(State.STOPPED, UnitStartup.MASKED));

    assertThat(systemd.changes).containsExactly("StopUnit", "MaskUnitFiles", "Reload");
  }

  @Test
  void aStaticUnitCountsAsEnabledAndAsDisabled() throws Exception {
    systemd.fileState = "static";

    assertThat(kind.check(spec(null, UnitStartup.ENABLED), context)).isEqualTo(Finding.inOrder());
    assertThat(kind.check(spec(null, UnitStartup.DISABLED), context)).isEqualTo(Finding.inOrder());
  }

  @Test
  void aMissingUnitIsOffButCannotRun() throws Exception {
    systemd.fileState = "not-found";

    assertThat(kind.check(spec(State.STOPPED, UnitStartup.DISABLED), context))
        .isEqualTo(Finding.inOrder());
    assertThat(kind.check(RUNNING, context)).isInstanceOf(Finding.Unknown.class);
    assertThat(kind.check(spec(null, null), context)).isInstanceOf(Finding.Spared.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"disabled", "masked", "not-found"})
  void aStartWaitsForAPackageTransaction(String fileState) throws Exception {
    systemd.fileState = fileState;
    transaction = Optional.of("apt is running");

    assertThat(kind.check(RUNNING, context)).isEqualTo(Finding.waiting("apt is running"));
  }

  @Test
  void aTransactionThatBeginsAfterTheCheckStopsTheStart() throws Exception {
    Change change = (Change) kind.check(RUNNING, context);
    transaction = Optional.of("apt is running");

    assertThatThrownBy(change.action()::run).matches(it -> ((Failure) it).asksToCheckAgain());
    assertThat(systemd.changes).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "true, false, ReloadUnit",
    "false, false, RestartUnit",
    "true, true, Reload RestartUnit"
  })
  void aRefreshReloadsUnlessTheUnitCannotOrItsFileHasChanged(
      boolean canReload, boolean outdated, String calls) throws Exception {
    systemd.activeState = "active";
    systemd.canReload = canReload;
    systemd.needsReload = outdated;
    cause = Cause.REFRESH;

    assertThat(apply(RUNNING).isAlways()).isEqualTo(!outdated);
    assertThat(systemd.changes).containsExactly(calls.split(" "));
  }

  @Test
  void aRefreshDoesNotStartAUnitWithoutAState() throws Exception {
    cause = Cause.REFRESH;

    assertThat(kind.check(spec(null, null), context)).isEqualTo(Finding.inOrder());
  }

  @Test
  void aJobThatFailsSaysWhy() {
    systemd.jobResult = "dependency";

    assertThatThrownBy(() -> apply(RUNNING))
        .hasMessage(FakeSystemd.UNIT + " did not start: a unit that it requires failed");
  }

  @Test
  void anUndoStopsAndDisablesOnlyOnce() throws Exception {
    systemd.activeState = "active";
    systemd.fileState = "enabled";
    Map<String, String> prior = Map.of("state", "stopped", "startup", "disabled");
    Map<String, String> left = Map.of("state", "running", "startup", "enabled");

    ((Change) undo(prior, left)).action().run();

    assertThat(systemd.changes).containsExactly("StopUnit", "DisableUnitFiles", "Reload");
    assertThat(undo(prior, left)).isEqualTo(Finding.inOrder());
  }

  @Test
  void anUndoSparesAUnitThatSomeoneHasMasked() throws Exception {
    systemd.fileState = "masked";

    assertThat(undo(Map.of("startup", "disabled"), Map.of("startup", "enabled")))
        .isEqualTo(
            Finding.spared(FakeSystemd.UNIT + " has been masked since Tend set its startup"));
    assertThat(undo(Map.of("state", "running"), Map.of("state", "stopped")))
        .isEqualTo(Finding.spared(FakeSystemd.UNIT + " has been masked since Tend stopped it"));
  }

  @Test
  void aUnitCannotBeBothRunningAndMasked() {
    List<String> rejected = new ArrayList<>();

    kind.validate(spec(State.RUNNING, UnitStartup.MASKED), (_, message) -> rejected.add(message));

    assertThat(rejected).singleElement().asString().contains("a masked unit cannot be started");
  }

  @Test
  void anInstanceComesAfterItsDropInsAndItsTemplate() {
    Spec want =
        new Spec(
            UnitName.parse("a@b"),
            Optional.of(State.RUNNING),
            Optional.empty(),
            false,
            Optional.empty(),
            Optional.empty(),
            false);

    assertThat(kind.survey(List.of(want), machine).get(want).reads())
        .contains(
            Uid.path(Path.of("/etc/systemd/system/a@b.service.d")),
            Uid.path(Path.of("/lib/systemd/system/a@.service")));
    assertThat(kind.uids(want).owned()).containsExactly(Uid.unit("a@b.service"));
  }
}
