package dev.tend.service.remote.initiator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.travel.Portable;
import dev.tend.control.spi.RolloutRequest;
import dev.tend.linux.LinuxMachine;
import dev.tend.service.remote.ssh.SshTarget;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TargetSelectorTest {
  @AutoClose private final LinuxMachine machine = new LinuxMachine();
  @TempDir Path folder;

  /** Selects from a graph that names these hosts, one on each line. */
  private List<String> select(List<String> patterns, int connections, String... hosts)
      throws Exception {
    List<Value.Text> urls = new ArrayList<>();
    for (String host : hosts) {
      urls.add(new Value.Text("ssh://" + host, true, new Place("a.yaml", urls.size() + 1, 10)));
    }
    Portable gapi =
        (Portable)
            Proxy.newProxyInstance(
                Portable.class.getClassLoader(),
                new Class<?>[] {Portable.class},
                (_, _, _) -> urls);
    RolloutRequest request =
        new RolloutRequest(
            RolloutRequest.Action.RUN,
            List.of(folder.resolve("a.yaml")),
            List.of(),
            List.of(),
            Optional.empty(),
            true,
            true,
            null,
            new RolloutRequest.Limits(
                patterns, 1, connections, 0, Optional.of(Duration.ZERO), Optional.empty()),
            null);
    return TargetSelector.of(request, gapi, machine, _ -> {}).stream()
        .map(SshTarget::name)
        .toList();
  }

  @Test
  void limitKeepsTheOrderOfTheGraphAndIgnoresCase() throws Exception {
    assertThat(select(List.of("DB?", "web*"), 9, "Web1", "mail", "db1", "db10"))
        .containsExactly("Web1", "db1");
  }

  @Test
  void aPatternThatMatchesNoHostIsRefusedWithAHint() {
    assertThatThrownBy(() -> select(List.of("wbe1"), 9, "web1", "web2"))
        .hasMessageContaining("matches no host; did you mean \"web1\"?");
  }

  @Test
  void aHostThatIsNamedTwiceIsRefusedWithBothPlaces() {
    assertThatThrownBy(() -> select(List.of(), 9, "web1", "WEB1"))
        .hasMessageContaining("a.yaml:2:10: the host WEB1 is also named at a.yaml:1:10");
  }

  @Test
  void convergedTimeoutIsRefusedIfNotAllHostsMayConnect() {
    assertThatThrownBy(() -> select(List.of(), 1, "web1", "web2"))
        .hasMessageContaining("--converged-timeout waits for all 2 hosts");
  }
}
