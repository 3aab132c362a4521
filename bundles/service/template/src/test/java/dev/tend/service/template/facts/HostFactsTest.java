package dev.tend.service.template.facts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostFactsTest {
  @Test
  void anotherHostReadsTheFactsThatThisOneEncoded() throws InvalidGraphException {
    Value.Mapping decoded = HostFacts.decode(HostFacts.encodeThisHost());
    assertThat(decoded.get("os")).isPresent().isEqualTo(HostFacts.ofThisHost().get("os"));
  }

  @Test
  void anotherHostsFactsCannotLeadOutOfAFolder() throws InvalidGraphException {
    assertThat(HostFacts.decode(List.of("{", "ids", "[", "=../a", "", "")))
        .isEqualTo(Value.of(Map.of("ids", List.of("_/a"))));
  }

  @Test
  void refusesFactsThatAreNoMapOrTooDeep() {
    for (List<String> words : List.of(List.of("=a"), Collections.nCopies(100, "{"))) {
      assertThatThrownBy(() -> HostFacts.decode(words)).hasMessageContaining("make no sense");
    }
  }

  @Test
  void findsTheFamilyOfADerivedSystem(@TempDir Path root) throws IOException {
    Files.writeString(
        Files.createDirectories(root.resolve("usr/lib")).resolve("os-release"),
        "NAME=\"Rocky Linux\"\nID=\"rocky\"\nID_LIKE=\"rhel centos\"\nVERSION_ID='9.10'\n");
    assertThat(HostFacts.gather(root).get("os"))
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
