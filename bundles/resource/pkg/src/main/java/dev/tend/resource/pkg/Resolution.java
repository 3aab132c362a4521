package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;

/** An order that brings in no package that the graph wants absent, and what else it would do. */
record Resolution(PackageTool.Order order, PackageTool.Effects effects) {
  /** Leaves out such a package if it is only recommended, or is one of several alternatives. */
  static Resolution of(PackageTool.Order asked, PackageTool tool, Context context)
      throws IOException, InterruptedException {
    Resolution resolution = new Resolution(asked, tool.preview(asked));
    Set<String> keptOut = new TreeSet<>();
    for (Set<String> unwanted = resolution.unwanted(context);
        !unwanted.isEmpty();
        unwanted = resolution.unwanted(context)) {
      if (!(asked instanceof PackageTool.Install install) || !keptOut.addAll(unwanted)) {
        throw needs(unwanted, "");
      }
      PackageTool.Order order =
          new PackageTool.Install(install.versions(), new TreeSet<>(keptOut), install.options());
      try {
        resolution = new Resolution(order, tool.preview(order));
      } catch (Failure failure) {
        throw needs(keptOut, failure.detail());
      }
    }
    return resolution;
  }

  private Set<String> unwanted(Context context) {
    Set<String> unwanted = new TreeSet<>(effects.brought());
    unwanted.removeAll(order.names());
    unwanted.removeIf(it -> !context.declares(Pkg.uid(it)) || context.declares(Pkg.wanted(it)));
    return unwanted;
  }

  private static Failure needs(Set<String> names, String detail) {
    return new Failure(
        "this would install %s, which the graph wants absent; change one of the two"
            .formatted(String.join(", ", names)),
        detail);
  }

  /** The two resources would undo each other for ever. */
  void refuseToTakeWanted(Context context) throws Failure {
    for (String name : effects.taken()) {
      if (context.declares(Pkg.wanted(name))) {
        throw new Failure(
            "this would remove %s, which the graph wants installed; change one of the two"
                .formatted(name));
      }
    }
  }
}
