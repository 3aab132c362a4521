package dev.tend.engine.inner;

import dev.tend.engine.Run;
import org.osgi.annotation.versioning.ProviderType;

/** A run of the {@link InnerEngine}. */
@ProviderType
public interface InnerRun extends Run {
  @Override
  InnerControl control();
}
