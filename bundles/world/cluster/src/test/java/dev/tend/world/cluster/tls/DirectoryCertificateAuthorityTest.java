package dev.tend.world.cluster.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.kit.disk.FileTrees;
import dev.tend.linux.LinuxMachine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectoryCertificateAuthorityTest {
  @AutoClose private final LinuxMachine machine = new LinuxMachine();
  private Path pki;

  @BeforeEach
  void issueForOneHost(@TempDir Path folder) throws Exception {
    pki = folder.resolve("pki");
    assertThat(issue("a")).containsEntry("a", pki.resolve("hosts/a"));
  }

  private Map<String, Path> issue(String... hosts) throws Exception {
    return new DirectoryCertificateAuthority(machine).issue(pki, List.of(hosts));
  }

  private Map<Path, String> contents() throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> all = Files.walk(pki)) {
      for (Path path : all.toList()) {
        contents.put(path, Files.isDirectory(path) ? "" : Files.readString(path));
      }
    }
    return contents;
  }

  @Test
  void aHostGetsThreeFilesAndOnlyTheOwnerCanReadAnything() throws IOException {
    assertThat(pki.resolve("hosts/a").toFile().list())
        .containsExactlyInAnyOrder("ca.pem", "cert.pem", "key.pem");
    for (Path path : contents().keySet()) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
          .endsWith("------");
    }
  }

  @ParameterizedTest
  @CsvSource({"a, never overwritten", "../c, cannot name", "c=10.0.0.256, neither an IP address"})
  void oneRefusedHostKeepsAllFromBeingIssued(String host, String cause) throws IOException {
    Map<Path, String> before = contents();

    assertThatThrownBy(() -> issue("b", host)).hasMessageContaining(cause);

    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void aDamagedOrMissingCaIsNotReplaced() throws IOException {
    Files.writeString(pki.resolve("ca/ca-key.pem"), "spoiled");
    assertThatThrownBy(() -> issue("b")).hasMessageContaining("no valid CA");

    FileTrees.delete(pki.resolve("ca"));
    assertThatThrownBy(() -> issue("b")).hasMessageContaining("would trust no new CA");
  }
}
