package dev.tend.api.kind;

import org.osgi.annotation.versioning.ProviderType;

/** Collects what {@link Resource#validate} finds wrong. */
@ProviderType
public interface Objections {
  /**
   * Rejects the resource.
   *
   * @param field the field as a graph writes it; the error points there, if it was given
   * @param message the cause and the cure; it is shown after {@code kind[name]: }
   */
  void reject(String field, String message);
}
