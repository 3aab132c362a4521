package dev.tend.engine.execute;

import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a source that several changes of a batch back up only once. They then have the same bytes,
 * which the ledger stores once, even while another program is adding to the file.
 */
final class BatchBackups {
  private final Map<Backup.Source, Backup.Source> shared = new HashMap<>();

  BatchBackups(List<Change> batch) {
    Set<Backup.Source> seen = new HashSet<>();
    for (int i = 0; batch.size() > 1 && i < batch.size(); i++) {
      for (Backup backup : batch.get(i).backups()) {
        if (!seen.add(backup.source())) {
          shared.put(backup.source(), new ReadOnce(backup.source()));
        }
      }
    }
  }

  Change sharedBy(Change change) {
    if (shared.isEmpty()) {
      return change;
    }
    List<Backup> backups = new ArrayList<>();
    for (Backup own : change.backups()) {
      backups.add(
          new Backup(own.name(), own.size(), shared.getOrDefault(own.source(), own.source())));
    }
    return change.withBackups(backups);
  }

  private static final class ReadOnce implements Backup.Source {
    private final Backup.Source source;
    private byte @Nullable [] content;

    ReadOnce(Backup.Source source) {
      this.source = source;
    }

    @Override
    public synchronized InputStream open() throws IOException {
      if (content == null) {
        try (InputStream in = source.open()) {
          content = in.readAllBytes();
        }
      }
      return new ByteArrayInputStream(content);
    }
  }
}
