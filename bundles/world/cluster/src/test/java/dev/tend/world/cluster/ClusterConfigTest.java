package dev.tend.world.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Failure;
import dev.tend.api.world.StoreContext;
import dev.tend.api.world.StoreContext.Role;
import dev.tend.linux.LinuxMachine;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Validates flags only: no URL here is ever connected to. */
class ClusterConfigTest {
  @AutoClose private final LinuxMachine machine = new LinuxMachine();
  @TempDir private Path world;

  /** Takes the flags as {@code name=value} with spaces between them, and remembers them. */
  private ClusterConfig start(Role role, String flags) throws Exception {
    Map<String, String> options = new HashMap<>();
    for (String flag : flags.split(" +", -1)) {
      String[] parts = flag.split("=", 2);
      options.put(parts[0], parts.length == 1 ? "true" : parts[1]);
    }
    StoreContext context = new FakeStoreContext(role, options, world.resolve("etcd"), machine);
    ClusterStateFile stateFile = ClusterStateFile.load(context);
    ClusterConfig config = ClusterConfig.of(context, stateFile);
    stateFile.updateFrom(config, false);
    stateFile.save();
    return config;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          allow-plaintext etcd-binary=/missing               | is not a program that can be run
          seeds=http://192.0.2.1:2379                        | --allow-plaintext
          seeds=https://192.0.2.1:2379                       | needs --credentials
          allow-plaintext server-urls=http://0.0.0.0:2380    | give an address of this host
          allow-plaintext server-urls=http://127.0.0.1:2379  | give each a port of its own
          credentials=/tls client-urls=http://127.0.0.1:2379 | write https://
          allow-plaintext server-urls=http://192.0.2.1:2380  | give --client-urls
          """)
  void aBadFlagIsRefusedWithItsCure(String flags, String cure) {
    assertThatThrownBy(() -> start(Role.RESIDENT, flags))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(cure);
    assertThat(world).isEmptyDirectory();
  }

  @Test
  void onlyAHostThatStaysAndHasAServerVolunteers() throws Exception {
    String founder = "allow-plaintext etcd-binary=/bin/true";

    assertThat(start(Role.RESIDENT, founder).volunteers()).isTrue();
    assertThat(start(Role.ONE_PASS, founder).volunteers()).isFalse();
    assertThat(start(Role.RESIDENT, founder + " seeds=http://127.0.0.1:1").serving()).isEmpty();
  }

  @Test
  void aCommandWithoutFlagsTakesThoseOfTheLastStart() throws Exception {
    start(Role.RESIDENT, "credentials=/tls seeds=https://127.0.0.1:1");

    ClusterConfig next = start(Role.ONE_PASS, RememberedFlags.NO_FLAGS);

    assertThat(next.seeds()).containsExactly(URI.create("https://127.0.0.1:1"));
    assertThat(next.security().credentials()).contains(Path.of("/tls"));
  }

  @Test
  void anAdHocServerLeavesThePrefixsOwnClusterAlone() throws Exception {
    start(Role.RESIDENT, "ad-hoc credentials=/tls etcd-binary=/bin/true");

    assertThat(world.resolve("remote/cluster.json")).exists();
    assertThat(world.resolve("etcd")).doesNotExist();
  }
}
