package dev.tend.resource.pkg;

import dev.tend.api.kind.Context;
import java.util.Optional;

/**
 * One resource's part in a transaction.
 *
 * @param name the package's {@linkplain Inventory#key key}
 * @param state the state to reach, which for an undo is not the one in the fields
 * @param trail where to note the other packages that come and go, if it may be undone
 */
record Request(String name, State state, PkgSpec fields, Optional<Trail> trail, Context context) {
  /** Requests can share a transaction only if these are equal. */
  PackageTool.Options options() {
    return new PackageTool.Options(
        fields.allowuntrusted(),
        fields.likePuppet(),
        fields.likePuppet() && state.goal() == State.Goal.VERSION);
  }
}
