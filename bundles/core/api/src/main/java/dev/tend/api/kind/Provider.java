package dev.tend.api.kind;

import dev.tend.api.machine.Machine;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Names a session that resources share, such as one connection to libvirt. Implement it as a record
 * of plain configuration: equal providers share one session. The engine opens it at its first use,
 * and closes it after its last user and once no watch needs it.
 *
 * @param <T> the session, which many threads use at once
 */
@ConsumerType
public interface Provider<T extends Provider.Session> {
  /** An open provider. */
  @ConsumerType
  interface Session {
    /** Whether it has become useless, so that the next user needs a new one. */
    default boolean isBroken() {
      return false;
    }

    void close() throws Exception;
  }

  /**
   * Connects, and changes nothing.
   *
   * @throws Exception to fail its user, who is unknown instead if noop holds back an earlier change
   */
  T open(Machine machine) throws Exception;

  /** What must be in order before it can open. Its users get auto-edges from these. */
  default List<Uid> needs() {
    return List.of();
  }
}
