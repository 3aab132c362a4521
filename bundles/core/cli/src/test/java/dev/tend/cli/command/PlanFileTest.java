package dev.tend.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanFileTest {
  @TempDir Path folder;

  @Test
  void aPlanIsPrivateHasANumberAsItsVersionAndReadsBack() throws IOException {
    String json =
        """
        {
          "tend_plan": 1,
          "changes": [
            "1.10"
          ]
        }
        """;
    Path copy = folder.resolve("copy.plan");

    PlanFile.write(PlanFile.read(Files.writeString(folder.resolve("x.plan"), json)), copy);

    assertThat(copy).hasContent(json);
    assertThat(Files.getPosixFilePermissions(copy))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"tend_plan": 1, "changes": [ | damaged or cut short
          {"tend_plan": 1} {}           | x.plan:1:18: the plan is damaged or cut short
          {"a": 1, "a": 2}              | damaged or cut short
          []                            | not a plan
          ''                            | not a plan
          """)
  void aBadFileGetsAClearError(String content, String error) throws IOException {
    Path file = Files.writeString(folder.resolve("x.plan"), content);

    assertThatThrownBy(() -> PlanFile.read(file)).hasMessageContaining(error);
  }

  @Test
  void aMissingOrHugeFileGetsAClearError() throws IOException {
    Path file = folder.resolve("x.plan");
    assertThatThrownBy(() -> PlanFile.read(file)).hasMessageContaining("no such file");

    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(1L << 30);
    }
    assertThatThrownBy(() -> PlanFile.read(file)).hasMessageContaining("larger than 256 MiB");
  }
}
