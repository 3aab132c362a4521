package dev.tend.resource.timer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.linux.KindDriver;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimerKindTest {
  private final TimerKind.Spec want = new TimerKind.Spec(30);
  @AutoClose private final KindDriver<TimerKind.Spec> rig;

  TimerKindTest(@TempDir Path folder) {
    rig = new KindDriver<>(new TimerKind(), folder);
  }

  @Test
  void isReadyAtOnceAndAsksToBeWokenAtItsInterval() throws Exception {
    rig.watch(want);
    rig.expectInOrder(want, Cause.START, Cause.RECHECK);
    assertThat(rig.periods).containsExactly(Duration.ofSeconds(30));
  }

  @Test
  void aTickIsAChangeThatNotifiesAndIsNoDrift() throws Exception {
    assertThat(rig.apply(want, Cause.EVENT).isAlways()).isTrue();
    assertThat(new TimerKind().notifiesByDefault()).isTrue();
  }

  @Test
  void aNotificationCountsAsATick() throws Exception {
    Change change = rig.apply(want, Cause.REFRESH);
    assertThat(change.verb()).isEqualTo(Change.Verb.REFRESH);
    assertThat(change.isAlways()).isTrue();
  }
}
