package dev.tend.ledger;

import dev.tend.engine.spi.Ledger;
import java.nio.file.Path;
import org.osgi.service.component.annotations.Component;

/** Keeps each prefix's ledger in its files {@code ledger.db} and {@code history.db}. */
@Component
public final class SqliteLedgerOpener implements Ledger.Opener {
  @Override
  public Ledger open(Path prefix) {
    return new SqliteLedger(prefix);
  }
}
