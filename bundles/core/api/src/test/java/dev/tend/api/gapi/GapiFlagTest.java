package dev.tend.api.gapi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GapiFlagTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "path", "-p", "--", "--Path", "--a=b", "--a b", "--a'$(x)"})
  void aNameThatCouldNotBeTypedOrCompletedIsRefused(String name) {
    assertThatThrownBy(() -> GapiFlag.withoutValue(name, ""))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
