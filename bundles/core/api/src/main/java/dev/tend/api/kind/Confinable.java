package dev.tend.api.kind;

import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * For a {@link Resource} that can be collected from hosts which are trusted only with plain content
 * in one folder. Implement it in the same class. A collect with a folder skips every export of any
 * other kind.
 *
 * @param <S> the record of the kind's fields
 */
@ConsumerType
public interface Confinable<S extends Record> {
  /** The privilege of managing a directory in place of a file. */
  String DIRECTORY = "directory";

  /**
   * What the resource asks for beyond plain content at the paths that it owns: names of fields, or
   * {@link #DIRECTORY}. The collect must allow each. Start from the given fields and take out those
   * that are known to be harmless, so that a field which is added later is refused. Must not look
   * at the machine.
   *
   * @param given the names of the fields that the exporter has set
   */
  Set<String> privileges(S want, Set<String> given);
}
