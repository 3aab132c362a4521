package dev.tend.api.kind;

import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import java.io.InputStream;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What the ledger knows of a resource that is to be undone. It may come from an older version of
 * the kind.
 */
@ProviderType
public interface Past {
  /** For each key of the changes' {@linkplain Change#prior prior states}, the first value. */
  Value.Mapping prior();

  /** For each key of what the changes {@linkplain Change#withLeft left}, the last value. */
  Value.Mapping left();

  /** The {@link Backup} that came with a key of the prior state, if there is one. */
  Optional<InputStream> backup(String name) throws Failure;
}
