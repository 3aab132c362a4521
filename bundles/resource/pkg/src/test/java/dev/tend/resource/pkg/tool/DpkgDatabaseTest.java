package dev.tend.resource.pkg.tool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DpkgDatabaseTest {
  @TempDir Path folder;

  private static String stanza(String name, String architecture, String status) {
    return """
    Package: %s
    Status: %s
    Architecture: %s
    Version: 1
    Description: café
     Version: 9

    """
        .formatted(name, status, architecture);
  }

  private DpkgDatabase database(String... stanzas) throws IOException {
    Files.writeString(
        folder.resolve("status"),
        stanza("dpkg", "amd64", "install ok installed") + String.join("", stanzas),
        StandardCharsets.ISO_8859_1);
    return new DpkgDatabase(folder);
  }

  @ParameterizedTest
  @CsvSource({
    "install ok installed, INSTALLED, false",
    "hold ok installed, INSTALLED, true",
    "deinstall ok triggers-pending, INSTALLED, false",
    "install ok half-configured, UNCONFIGURED, false",
    "install reinstreq unpacked, HALF_INSTALLED, false",
    "deinstall ok config-files, CONFIG_FILES, false",
    "purge ok not-installed, NOTHING, false"
  })
  void readsEachStatus(String status, PackageStatus.Condition condition, boolean held)
      throws Exception {
    assertThat(database(stanza("a", "all", status)).inventory().of("a"))
        .isEqualTo(new PackageStatus(condition, "1", held));
  }

  @Test
  void tellsAForeignArchitectureFromTheMachinesOwn() throws Exception {
    PackageInventory inventory =
        database(
                stanza("own", "amd64", "install ok installed"),
                stanza("foreign", "i386", "install ok installed"))
            .inventory();

    assertThat(Stream.of("own", "own:amd64", "own:i386", "foreign", "foreign:i386"))
        .filteredOn(name -> inventory.of(name).isInstalled())
        .containsExactly("own", "own:amd64", "foreign:i386");
  }

  @Test
  void readsAgainOnlyAfterAChangeAndLetsTheJournalWin() throws Exception {
    DpkgDatabase dpkg = database(stanza("a", "all", "install ok installed"));
    PackageInventory first = dpkg.inventory();
    Path journal = Files.createDirectory(folder.resolve("updates"));
    Files.writeString(journal.resolve("tmp.i"), "#padding");
    assertThat(dpkg.inventory()).isSameAs(first);
    assertThat(dpkg.hasJournal()).isFalse();

    Files.writeString(journal.resolve("0000"), stanza("a", "all", "install ok unpacked"));

    assertThat(dpkg.inventory().of("a")).hasToString("1, not configured");
    assertThat(dpkg.hasJournal()).isTrue();
  }
}
