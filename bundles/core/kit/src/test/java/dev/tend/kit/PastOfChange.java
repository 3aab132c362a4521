package dev.tend.kit;

import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Past;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** What the ledger would give an undo after this one change. */
record PastOfChange(Change change) implements Past {
  @Override
  public Value.Mapping prior() {
    return change.prior();
  }

  @Override
  public Value.Mapping left() {
    return change.left();
  }

  @Override
  public Optional<InputStream> backup(String name) throws Failure {
    for (Backup backup : change.backups()) {
      if (backup.name().equals(name) && prior().get(name).isPresent()) {
        try {
          return Optional.of(backup.source().open());
        } catch (IOException e) {
          throw new Failure(e.toString());
        }
      }
    }
    return Optional.empty();
  }
}
