package dev.tend.resource.pkg;

import dev.tend.api.kind.Context;
import dev.tend.resource.pkg.tool.PackageTool;
import dev.tend.resource.pkg.tool.WantedState;
import java.util.Optional;

/**
 * One resource's part in a transaction.
 *
 * @param name the package's {@linkplain PackageInventory#key key}
 * @param state the state to reach, which for an undo is not the one in the fields
 * @param sideEffectLog present if the change may be undone
 */
record PackageRequest(
    String name,
    WantedState state,
    PkgSpec fields,
    Optional<SideEffectLog> sideEffectLog,
    Context context) {
  /** Requests can share a transaction only if their options are equal. */
  PackageTool.Options options() {
    return new PackageTool.Options(
        fields.allowuntrusted(),
        fields.likePuppet(),
        fields.likePuppet() && state.goal() == WantedState.Goal.VERSION);
  }

  /** A request to install another package with the same options, which is never undone. */
  PackageRequest toInstall(String other) {
    return new PackageRequest(other, WantedState.INSTALLED, fields, Optional.empty(), context);
  }
}
