package dev.tend.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.junit.jupiter.api.Test;

class FailureTest {
  @Test
  void theReasonOfAFileErrorLeavesOutThePath() {
    assertThat(Failure.reasonOf(new AccessDeniedException("/a"))).isEqualTo("permission denied");
    assertThat(Failure.reasonOf(new NoSuchFileException("/a"))).isEqualTo("no such file or folder");
    assertThat(Failure.reasonOf(new FileSystemException("/a", null, "Read-only file system")))
        .isEqualTo("Read-only file system");
    assertThat(Failure.reasonOf(new IOException("Broken pipe"))).isEqualTo("Broken pipe");
  }
}
