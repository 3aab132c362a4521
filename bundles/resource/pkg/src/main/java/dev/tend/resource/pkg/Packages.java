package dev.tend.resource.pkg;

import dev.tend.api.kind.Provider;
import dev.tend.api.machine.Machine;
import dev.tend.resource.pkg.apt.AptTool;
import dev.tend.resource.pkg.dnf.DnfTool;
import java.io.IOException;
import java.util.Optional;

/** The provider of the one session that all packages share. Plans show this class's name. */
record Packages() implements Provider<Packages.Coordinators> {
  static final Packages PROVIDER = new Packages();

  @Override
  public Coordinators open(Machine machine) throws IOException {
    return new Coordinators(
        PackageToolName.ofThisMachine(),
        new ToolCoordinator(PackageToolName.APT, new AptTool(machine)),
        new ToolCoordinator(PackageToolName.DNF, new DnfTool(machine)));
  }

  /** Neither tool looks at the machine until it is first used. */
  record Coordinators(PackageToolName usual, ToolCoordinator apt, ToolCoordinator dnf)
      implements Provider.Session {
    ToolCoordinator of(Optional<PackageToolName> chosen) {
      return switch (chosen.orElse(usual)) {
        case APT -> apt;
        case DNF -> dnf;
      };
    }

    @Override
    public void close() {}
  }
}
