package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Uid;
import dev.tend.resource.pkg.tool.PackageTool;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;

/** An operation that installs no package which the graph wants absent, with its side effects. */
record ResolvedOperation(PackageTool.Operation operation, PackageTool.SideEffects effects) {
  /** Excludes such a package if it is only recommended, or is one of several alternatives. */
  static ResolvedOperation of(PackageTool.Operation requested, PackageTool tool, Context context)
      throws IOException, InterruptedException {
    PackageTool.Operation operation = requested;
    PackageTool.SideEffects effects = tool.simulate(requested);
    Set<String> excluded = new TreeSet<>();
    while (true) {
      Set<String> unwanted = new TreeSet<>(effects.installed());
      unwanted.removeAll(requested.names());
      unwanted.removeIf(
          it -> !context.declares(Uid.pkg(it)) || context.declares(PkgKind.wantedUid(it)));
      if (unwanted.isEmpty()) {
        return new ResolvedOperation(operation, effects);
      }
      if (!(requested instanceof PackageTool.Install install) || !excluded.addAll(unwanted)) {
        throw needsUnwanted(unwanted, "");
      }
      operation =
          new PackageTool.Install(install.versions(), new TreeSet<>(excluded), install.options());
      try {
        effects = tool.simulate(operation);
      } catch (Failure failure) {
        throw needsUnwanted(excluded, failure.detail());
      }
    }
  }

  private static Failure needsUnwanted(Set<String> names, String detail) {
    return new Failure(
        "this would install %s, which the graph wants absent; change one of the two"
            .formatted(String.join(", ", names)),
        detail);
  }

  /** Otherwise two resources would undo each other's changes for ever. */
  void refuseToRemoveWanted(Context context) throws Failure {
    for (String name : effects.removed()) {
      if (context.declares(PkgKind.wantedUid(name))) {
        throw new Failure(
            "this would remove %s, which the graph wants installed; change one of the two"
                .formatted(name));
      }
    }
  }
}
