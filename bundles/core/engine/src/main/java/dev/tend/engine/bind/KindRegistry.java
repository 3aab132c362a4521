package dev.tend.engine.bind;

import dev.tend.api.gapi.Keyring;
import dev.tend.api.machine.Machine;
import java.util.Optional;
import java.util.Set;

/** The kinds that a graph can be bound to. */
public interface KindRegistry {
  Set<String> names();

  /** Throws {@link IllegalArgumentException} if the kind is installed but cannot be used. */
  Optional<InstalledKind<?>> find(String name);

  /** The kind, unless it is missing or broken. */
  default Optional<InstalledKind<?>> findUsable(String name) {
    try {
      return find(name);
    } catch (RuntimeException | LinkageError broken) {
      return Optional.empty();
    }
  }

  /** Whether no other version has replaced the kind. This runs none of the kind's code. */
  boolean isCurrent(InstalledKind<?> kind);

  /** The machine that kinds may look at while a graph is compiled. */
  Machine machine();

  /** Opens the encrypted secrets of a graph, and of the records that undo one. */
  default Keyring keyring() {
    return Keyring.none();
  }
}
