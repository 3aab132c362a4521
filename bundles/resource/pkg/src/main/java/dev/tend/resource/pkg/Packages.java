package dev.tend.resource.pkg;

import dev.tend.api.kind.Provider;
import dev.tend.api.machine.Machine;
import dev.tend.kit.disk.OsRelease;
import dev.tend.resource.pkg.PkgSpec.Tool;
import dev.tend.resource.pkg.tool.AptGet;
import dev.tend.resource.pkg.tool.AptTool;
import dev.tend.resource.pkg.tool.DnfProgram;
import dev.tend.resource.pkg.tool.DnfTool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The provider of the one session that all packages share. Plans show this class's name. */
record Packages() implements Provider<Packages.Coordinators> {
  static final Packages PROVIDER = new Packages();

  @Override
  public Coordinators open(Machine machine) throws IOException {
    // On an unknown distribution, the usual tool is the one that is installed.
    Tool usual =
        toolOf(OsRelease.under(Path.of("/")))
            .orElseGet(() ->
                DnfProgram.tool().isInstalled() && !AptGet.TOOL.isInstalled()
                    ? Tool.DNF
                    : Tool.APT);
    return new Coordinators(
        usual,
        new ToolCoordinator(new AptTool(machine)),
        new ToolCoordinator(new DnfTool(machine)));
  }

  static Optional<Tool> toolOf(OsRelease release) {
    return Optional.ofNullable(
        Map.of("debian", Tool.APT, "redhat", Tool.DNF).get(release.family()));
  }

  /** Neither tool looks at the machine until it is first used. */
  record Coordinators(Tool usual, ToolCoordinator apt, ToolCoordinator dnf)
      implements Provider.Session {
    ToolCoordinator of(PkgSpec want) {
      return want.tool().orElse(usual) == Tool.APT ? apt : dnf;
    }

    @Override
    public void close() {}
  }
}
