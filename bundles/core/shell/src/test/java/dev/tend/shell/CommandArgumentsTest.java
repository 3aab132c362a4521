package dev.tend.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Failure;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandArgumentsTest {
  private static Optional<Duration> timeOf(String text) throws Failure {
    return new CommandArguments(CommandUsage.TEND_PAUSE, new String[] {"--for=" + text})
        .takeDuration("--for");
  }

  @ParameterizedTest
  @CsvSource({"90s, PT90S", "30m, PT30M", "1h30m, PT90M", "2d1s, P2DT1S"})
  void readsATime(String text, Duration expected) throws Failure {
    assertThat(timeOf(text)).contains(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "30", "m", "-1m", "1.5h", "5ms", "99999999999999999999d"})
  void refusesWhatIsNoTime(String text) {
    assertThatThrownBy(() -> timeOf(text)).hasMessageContaining("a time such as 90s");
  }
}
