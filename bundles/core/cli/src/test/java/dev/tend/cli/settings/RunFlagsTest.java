package dev.tend.cli.settings;

import static dev.tend.cli.arguments.CommandLines.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.engine.Settings;
import dev.tend.engine.WorldChoice;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunFlagsTest {
  @TempDir Path prefix;

  private Settings settings(String line) throws Exception {
    return RunFlags.settings(parse(line), prefix, Optional.empty());
  }

  @ParameterizedTest
  @CsvSource({
    "apply g, ONCE, false",
    "run g, FOLLOW, true",
    "run g --no-stream-watch, FOLLOW, false",
    "run g --no-config-watch, REPAIR, true",
    "run g --no-watch, REPAIR, false"
  })
  void theWatchFlagsSayWhatIsFollowed(String line, Settings.Mode mode, boolean exports)
      throws Exception {
    assertThat(settings(line).mode()).isEqualTo(mode);
    assertThat(settings(line).followsExports()).isEqualTo(exports);
  }

  @Test
  void aClusterFlagChoosesEtcdAndItsUrlsAreNormalised() throws Exception {
    WorldChoice world = settings("run g -s HTTP://A:1/,http://a:1 -s https://b:2").world();

    assertThat(world.name()).isEqualTo("etcd");
    assertThat(world.options()).containsEntry("seeds", "http://a:1,https://b:2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --seeds none                 | --seeds takes URLs with a scheme
          -s http://127.0.0.1          | a host and a port
          -s http://a:b@127.0.0.1:1    | takes no user or password
          --peer-urls ,;               | --server-urls is empty
          --no-server                  | --no-server needs --seeds
          --world local --no-server    | exclude each other
          --ideal-cluster-size 0       | must be a whole number from 1
          --host-ttl 0                 | must be a whole number from 2
          -t soon                      | --converged-timeout must be a whole number
          """)
  void aMistakeIsRefused(String flags, String message) {
    assertThatThrownBy(() -> settings("run g " + flags)).hasMessageContaining(message);
  }

  @Test
  void hostsGetTheFlagsThatConcernTheirOwnRun() throws Exception {
    ParsedArguments arguments = parse("apply --remote a --noop --var a=b --batch 2 --json");

    assertThat(new RemoteFlags(arguments).rollout(prefix, false).flags())
        .containsExactly("--var=a=b", "--noop", "--json", "--depth=1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--limit web1", "--sudo", "--install"})
  void aFlagForRemoteHostsNeedsRemote(String flag) {
    assertThatThrownBy(() -> RemoteFlags.requireRemoteFor(parse("apply g " + flag)))
        .hasMessageContaining(flag.split(" ", 2)[0] + " needs --remote");
  }
}
