package dev.tend.resource.virt;

import java.util.List;
import java.util.Locale;

/** What a resource's fields make of a definition. */
record Blueprint(Spec want) {
  /** A copy that has all that the fields ask for. */
  Definition applyTo(Definition found) {
    Definition wanted = found.copy();
    for (Part part : Part.values()) {
      if (decides(part, found)) {
        apply(part, wanted);
      }
    }
    return wanted;
  }

  /**
   * In a domain that Tend made, a field that is left out stands for its default, so that deleting a
   * list from the graph is an edit like any other. In anyone else's, it decides nothing.
   */
  boolean decides(Part part, Definition found) {
    boolean own = found.isMadeByTend();
    return switch (part) {
      case MAXCPUS ->
          want.plugsCpus()
              ? own || want.maxcpus().isPresent() || want.cpus() > found.maxCpus()
              : want.cpus() > 0;
      case CPUS -> want.cpus() > 0;
      case MEMORY -> want.memory() > 0;
      case OSINIT -> found.isContainer() && !want.osinit().isEmpty();
      case BOOT -> !found.isContainer() && (own || !want.boot().isEmpty());
      case DISK -> own || !want.disk().isEmpty();
      case CDROM -> own || !want.cdrom().isEmpty();
      case NETWORK -> own || !want.network().isEmpty();
      case FILESYSTEM -> own || !want.filesystem().isEmpty();
    };
  }

  private void apply(Part part, Definition to) {
    switch (part) {
      case MAXCPUS -> {
        int max = want.plugsCpus() ? want.mostCpus() : want.cpus();
        to.setCpus(Math.min(to.cpus(), max), max);
      }
      case CPUS -> to.setCpus(want.cpus(), to.maxCpus());
      case MEMORY -> {
        long memory = Definition.rounded(want.memory());
        if (memory != to.memory()) {
          to.setMemory(memory, to.isMadeByTend() ? memory : Math.max(memory, to.maxMemory()));
        }
      }
      case OSINIT -> to.setInit(want.osinit());
      case BOOT ->
          to.setBoot(
              want.boot().isEmpty()
                  ? List.of("hd")
                  : want.boot().stream().map(it -> it.name().toLowerCase(Locale.ROOT)).toList());
      case DISK -> new Devices(to).setDrives(part, want.disk());
      case CDROM -> new Devices(to).setDrives(part, want.cdrom());
      case NETWORK -> new Devices(to).setNetworks(want.network());
      case FILESYSTEM -> new Devices(to).setFilesystems(want.filesystem());
    }
  }
}
