package dev.tend.ledger;

import dev.tend.engine.Ledger;
import java.nio.file.Path;
import org.osgi.service.component.annotations.Component;

/** Keeps each prefix's ledger in its file {@code ledger.db}. */
@Component
public final class SqliteLedgers implements Ledger.Opener {
  @Override
  public Ledger open(Path prefix) {
    return new SqliteLedger(prefix.resolve("ledger.db"));
  }
}
