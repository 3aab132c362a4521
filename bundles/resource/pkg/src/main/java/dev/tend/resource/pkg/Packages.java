package dev.tend.resource.pkg;

import dev.tend.api.kind.Provider;
import dev.tend.api.machine.Machine;
import java.io.IOException;
import java.util.Optional;

/** Names the one session that all packages share. */
record Packages() implements Provider<Packages.Systems> {
  static final Packages PROVIDER = new Packages();

  @Override
  public Systems open(Machine machine) throws IOException {
    return new Systems(
        Family.ofThisMachine(),
        new PackageSystem(Family.APT, new Apt(machine)),
        new PackageSystem(Family.DNF, new Dnf(machine)));
  }

  /** Neither system looks at the machine until it is asked something. */
  record Systems(Family usual, PackageSystem apt, PackageSystem dnf) implements Provider.Session {
    PackageSystem systemFor(Optional<Family> chosen) {
      return switch (chosen.orElse(usual)) {
        case APT -> apt;
        case DNF -> dnf;
      };
    }

    @Override
    public void close() {}
  }
}
