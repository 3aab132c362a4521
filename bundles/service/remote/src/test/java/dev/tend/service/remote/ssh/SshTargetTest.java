package dev.tend.service.remote.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SshTargetTest {
  private static SshTarget parse(String url) throws InvalidGraphException {
    return SshTarget.parse(new Value.Text(url, true, Place.NOWHERE), Path.of("g.yaml"));
  }

  @ParameterizedTest
  @CsvSource({
    "ssh://web_1.example, web_1.example, '', '', ''",
    "SSH://me@web:2222/, web, me, '', 2222",
    "ssh://me%40corp:a+b:%2F%25@[fe80::1]:22, fe80::1, me@corp, a+b:/%, 22"
  })
  void readsEachPart(String url, String name, String user, String password, String port)
      throws InvalidGraphException {
    assertThat(parse(url))
        .isEqualTo(new SshTarget(name, name, user, password, port, Path.of("g.yaml")))
        .hasToString(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "web",
        "ftp://me:hunter2@web",
        "ssh://",
        "ssh://-oProxyCommand=x",
        "ssh://-l:hunter2@web",
        "ssh://a;b",
        "ssh://me:hunter2@web:65536",
        "ssh://me:hunter2%@web",
        "ssh://me:hunter2%0A@web",
        "ssh://me:hunter2@web/path"
      })
  void refusesTheRestWithoutRepeatingIt(String url) {
    assertThatThrownBy(() -> parse(url))
        .isInstanceOf(InvalidGraphException.class)
        .hasMessageNotContaining("hunter2");
  }
}
