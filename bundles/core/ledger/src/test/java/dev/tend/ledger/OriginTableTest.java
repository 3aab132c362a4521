package dev.tend.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Failure;
import dev.tend.api.kind.Uid;
import dev.tend.engine.spi.EntryOrigin;
import dev.tend.engine.spi.Ledger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OriginTableTest {
  @Test
  void entriesOutlastTheProcessEvenWithANameThatIsNotUtf8(@TempDir Path prefix) throws Failure {
    EntryOrigin mirror = new EntryOrigin("file", "/copy");
    Uid latin = new Uid("path", "/copy/caf" + (char) 0xDCE9);
    Uid dropped = new Uid("path", "/copy/dropped");
    try (Ledger ledger = new SqliteLedger(prefix)) {
      ledger.write(
          List.of(
              new Ledger.AddOrigin(mirror, List.of(latin, dropped)),
              new Ledger.AddOrigin(new EntryOrigin("file", "/other"), List.of(dropped)),
              new Ledger.DropOrigin(mirror, List.of(dropped))));
    }
    try (Ledger ledger = new SqliteLedger(prefix)) {
      assertThat(ledger.origins())
          .isEqualTo(
              Map.of(mirror, Set.of(latin), new EntryOrigin("file", "/other"), Set.of(dropped)));
      assertThat(ledger.stamp()).as("they do not make a saved plan out of date").isEmpty();
    }
  }
}
