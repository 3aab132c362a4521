package dev.tend.service.systemd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SignalDispatcherTest {
  private static final UnitName UNIT = UnitName.parse("ssh");

  @AutoClose private final SignalDispatcher signals = new SignalDispatcher();
  private final AtomicInteger changes = new AtomicInteger();

  private Subscription watch(UnitName unit) {
    return signals.watch(unit.objectPath(), changes::incrementAndGet, () -> {});
  }

  private void announce(String state) {
    signals.onSignal(
        UNIT.objectPath(), "PropertiesChanged", List.of("", Map.of("ActiveState", state)));
  }

  @Test
  void onlyANewStateWakesAWatcherAndOnlyWhileItWatches() {
    try (Subscription _ = watch(UNIT)) {
      announce("active");
      announce("active");
      announce("failed");
    }
    announce("active");

    assertThat(changes).hasValue(2);
  }

  @Test
  void theWatcherOfAnAliasGetsTheSignalsOfTheRealUnit() {
    try (Subscription _ = watch(UnitName.parse("sshd"))) {
      signals.addAlias(UnitName.parse("sshd"), UNIT);
      announce("active");
    }

    assertThat(changes).hasValue(1);
  }

  @Test
  void aJobThatTendDidNotQueueIsForeign() {
    List<String> results = new ArrayList<>();
    try (Subscription _ = watch(UNIT)) {
      signals.onJobEnd("/job/1", results::add);
      signals.onSignal("/", "JobRemoved", List.of(1L, "/job/1", UNIT.text(), "done"));
      assertThat(signals.lastJobWasForeign(UNIT)).isFalse();
      signals.onSignal("/", "JobRemoved", List.of(2L, "/job/2", UNIT.text(), "failed"));
      assertThat(signals.lastJobWasForeign(UNIT)).isTrue();
    }

    assertThat(results).containsExactly("done");
  }
}
