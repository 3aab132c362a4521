package dev.tend.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Failure;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostPatternsTest {
  private final HostPatterns patterns =
      new HostPatterns(
          List.of("web1", "web2", "db1", "fd00::1"),
          Map.of(
              "web", List.of("web2", "web1"), "prod", List.of("web1", "db1"), "spare", List.of()));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "web | web1 web2",
        "db1:WEB | web1 web2 db1",
        "web:&prod | web1",
        "&prod web | web1",
        "!prod | web2 fd00::1",
        "!web2:web | web1",
        "pr*:!spare | web1 db1",
        "fd00::1 | fd00::1",
        "!fd00::1 !web | db1"
      })
  void termsJoinNarrowAndExcludeInAnyOrder(String terms, String hosts) throws Failure {
    assertThat(String.join(" ", patterns.select(List.of(terms.split(" ", -1))))).isEqualTo(hosts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "web:!prdo | matches no host or group; did you mean \"prod\"?",
        "spare | leaves no host",
        "web: | matches no host"
      })
  void aTermThatMatchesNothingAndAnEmptyResultAreRefused(String pattern, String message) {
    assertThatThrownBy(() -> patterns.select(List.of(pattern))).hasMessageContaining(message);
  }

  @Test
  void aShortNameIsAnsweredWithItsHostAndNotWithAWholeGroup() {
    List<String> hosts = List.of("web1.example.com");
    assertThatThrownBy(() -> new HostPatterns(hosts, Map.of("web", hosts)).select(List.of("web1")))
        .hasMessageEndingWith("did you mean \"web1.example.com\"?");
  }
}
