package dev.tend.engine.internal;

import dev.tend.engine.Run;
import org.osgi.annotation.versioning.ProviderType;

/** A run of the {@link InternalEngine}. */
@ProviderType
public interface InternalRun extends Run {
  @Override
  InternalControl control();
}
