package dev.tend.engine.purge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Failure;
import dev.tend.api.kind.Uid;
import dev.tend.engine.Observer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeclaredUidLogTest {
  private static final Uid A = new Uid("path", "/a");
  private static final Uid B = new Uid("path", "/b");

  @TempDir Path prefix;

  @Test
  void theVersionIsWrittenOnceAndSurvivesARewrite() throws Exception {
    open().add(List.of(A));
    open().add(List.of(B));
    assertThat(Files.readString(prefix.resolve("declared")))
        .isEqualTo("format 1\0path\t/a\0path\t/b");

    open().forget(List.of(A));
    assertThat(Files.readString(prefix.resolve("declared"))).isEqualTo("format 1\0path\t/b");
    assertThat(open().all()).containsExactly(B);
  }

  @Test
  void aNewerVersionIsRefused() throws Exception {
    Files.writeString(prefix.resolve("declared"), "format 2\0path\t/a");
    assertThatThrownBy(this::open).isInstanceOf(Failure.class).hasMessageContaining("a newer Tend");
  }

  private DeclaredUidLog open() throws Failure {
    var log = new DeclaredUidLog(prefix, false, new Observer() {});
    log.load();
    return log;
  }
}
