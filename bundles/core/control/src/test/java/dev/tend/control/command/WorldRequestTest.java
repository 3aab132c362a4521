package dev.tend.control.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Failure;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorldRequestTest {
  @ParameterizedTest
  @CsvSource({
    "gte, k, did you mean \"get\"?",
    "set, k, an argument is missing",
    "rm, k v, there are too many arguments",
    "get, k --if x, --if is not expected",
    "get, k --host, --host needs a value",
    "set, k v --if=x --if-missing, exclude each other"
  })
  void aMistakeIsRefusedBeforeTheWorldIsAsked(String verb, String words, String message) {
    assertThatThrownBy(() -> new WorldRequest(verb, List.of(words.split(" ", -1))))
        .hasMessageContaining(message);
  }

  @Test
  void noWordAfterTwoDashesIsAFlag() throws Failure {
    assertThat(new WorldRequest("set", List.of("--", "--key", "--value")).writes()).isTrue();
  }
}
