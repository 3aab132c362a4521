package dev.tend.gapi.yaml.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFactsTest {
  @Test
  void findsTheFamilyOfADerivedSystem(@TempDir Path root) throws IOException {
    Files.writeString(
        Files.createDirectories(root.resolve("usr/lib")).resolve("os-release"),
        "NAME=\"Rocky Linux\"\nID=\"rocky\"\nID_LIKE=\"rhel centos\"\nVERSION_ID='9.10'\n");
    assertThat(new LocalFacts(root).gather().get("os"))
        .isEqualTo(
            Map.of(
                "family",
                "redhat",
                "id",
                "rocky",
                "name",
                "Rocky Linux",
                "version",
                "9.10",
                "codename",
                ""));
  }
}
