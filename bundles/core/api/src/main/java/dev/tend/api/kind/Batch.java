package dev.tend.api.kind;

import dev.tend.api.Failure;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Makes several changes of one kind at once, such as one package transaction for twenty packages.
 *
 * @param <T> what each change contributes
 */
@ConsumerType
@FunctionalInterface
public interface Batch<T> {
  /**
   * Makes the changes. Throwing fails them all.
   *
   * @return the failure of each item that failed; the others succeeded
   */
  Map<T, Failure> run(List<T> items) throws Exception;

  /** One change's part in a batch. Changes of one kind with equal keys must take the same batch. */
  record Member<T>(String key, T item, Batch<T> batch) {}
}
