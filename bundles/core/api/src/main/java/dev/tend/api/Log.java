package dev.tend.api;

import org.osgi.annotation.versioning.ProviderType;

/** Lines for the operator. The engine adds their origin and masks the secrets that it knows. */
@ProviderType
public interface Log {
  /** Shown only with {@code --verbose}. */
  void debug(String message);

  void info(String message);

  void warn(String message);
}
