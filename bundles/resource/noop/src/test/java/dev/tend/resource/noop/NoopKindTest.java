package dev.tend.resource.noop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Cause;
import dev.tend.linux.KindDriver;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoopKindTest {
  @Test
  void neverChangesAndLogsOnlyWhenNotified(@TempDir Path folder) throws Exception {
    NoopKind.Spec want = new NoopKind.Spec(Optional.empty());
    try (KindDriver<NoopKind.Spec> rig = new KindDriver<>(new NoopKind(), folder)) {
      rig.expectInOrder(want, Cause.START, Cause.EVENT, Cause.RECHECK);
      assertThat(rig.logged).isEmpty();
      rig.expectInOrder(want, Cause.REFRESH);
      assertThat(rig.logged).containsExactly("info: received a notification");
    }
  }
}
