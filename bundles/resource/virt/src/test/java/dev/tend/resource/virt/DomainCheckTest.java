package dev.tend.resource.virt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Log;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.resource.virt.DomainClient.FoundDomain;
import dev.tend.resource.virt.VirtSpec.Divergence;
import dev.tend.resource.virt.VirtSpec.State;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What a check decides. Nothing connects to libvirt, since no action runs. */
class DomainCheckTest {
  private static final String XML =
      """
      <domain type='kvm'><uuid>u</uuid><memory>131072</memory><vcpu current='1'>2</vcpu>
        <os><type>hvm</type></os></domain>
      """;

  private State state = State.RUNNING;
  private boolean isTransient;
  private int cpus = 1;
  private long memory = 131072;
  private Divergence divergence = Divergence.ERROR;
  private Cause cause = Cause.START;

  private static <T> T stub(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private Finding check(PowerState power) throws Exception {
    VirtSpec want =
        new VirtSpec(
            "guest",
            "test:///default",
            Optional.of(state),
            isTransient,
            cpus,
            Optional.of(2),
            memory,
            "",
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Optional.empty(),
            true,
            divergence,
            true,
            300,
            VirtSpec.TimeoutAction.FAIL);
    Log log = stub(Log.class, (_, _, _) -> "");
    Context context = stub(Context.class, (_, it, _) -> it.getName().equals("log") ? log : cause);
    DomainDefinition definition = DomainDefinition.parse(XML);
    Optional<DomainDefinition> live =
        Optional.of(definition).filter(_ -> power != PowerState.SHUTOFF);
    DomainClient domain = new DomainClient(new LibvirtSession(want.endpoint()), want.domain());
    return new DomainCheck(domain, want, context)
        .compare(Optional.of(new FoundDomain(power, true, definition, live)));
  }

  private List<String> diffs(PowerState power) throws Exception {
    return ((Change) check(power)).diffs().stream().map(DomainChangeBuilder::describe).toList();
  }

  @Test
  void onlyTheStateDiffersForAStoppedGuest() throws Exception {
    assertThat(check(PowerState.RUNNING)).isEqualTo(Finding.inOrder());
    assertThat(diffs(PowerState.SHUTOFF)).containsExactly("state: shutoff -> running");
  }

  @Test
  void cpusAndMemoryChangeLiveWithinTheirMaximum() throws Exception {
    cpus = 2;
    memory = 65536;
    assertThat(diffs(PowerState.RUNNING))
        .containsExactly(
            "cpus: 1 -> 2",
            "memory: 131072 KiB -> 65536 KiB",
            "live cpus: 1 -> 2",
            "live memory: 131072 KiB -> 65536 KiB");
  }

  @Test
  void aChangeThatTakesARestartFollowsRestartondiverge() throws Exception {
    memory = 262144;
    String stored = "memory: 131072 KiB -> 262144 KiB";
    assertThatThrownBy(() -> check(PowerState.RUNNING))
        .hasMessageStartingWith("the change takes a restart (" + stored + ")");
    divergence = Divergence.IGNORE;
    assertThat(diffs(PowerState.RUNNING)).containsExactly(stored);
    divergence = Divergence.IFNEEDED;
    assertThat(diffs(PowerState.RUNNING)).containsExactly(stored, "restart: nothing -> for memory");
  }

  @Test
  void aRefreshRestartsOnlyARunningGuest() throws Exception {
    cause = Cause.REFRESH;
    assertThat(((Change) check(PowerState.RUNNING)).verb()).isEqualTo(Change.Verb.REFRESH);
    state = State.SHUTOFF;
    assertThat(check(PowerState.SHUTOFF)).isEqualTo(Finding.inOrder());
  }

  @Test
  void aRemovalBacksUpTheDefinition() throws Exception {
    state = State.SHUTOFF;
    isTransient = true;
    Change removal = (Change) check(PowerState.RUNNING);
    assertThat(removal.verb()).isEqualTo(Change.Verb.REMOVE);
    assertThat(removal.backups().getFirst().source().open())
        .asString(UTF_8)
        .contains("<uuid>u</uuid>");
  }

  @Test
  void aGuestThatLibvirtPausesToMigrateCountsAsRunning() {
    assertThat(PowerState.of(3, 2)).isEqualTo(PowerState.RUNNING);
    assertThat(PowerState.of(3, 1)).isEqualTo(PowerState.PAUSED);
  }
}
