package dev.tend.resource.virt;

import java.util.List;
import java.util.Locale;

/** What a resource's fields make of a definition. */
record DefinitionEditor(VirtSpec want) {
  /** A copy that has all that the fields ask for. */
  DomainDefinition applyTo(DomainDefinition found) {
    DomainDefinition wanted = found.copy();
    for (DomainProperty property : DomainProperty.values()) {
      if (manages(property, found)) {
        apply(property, wanted);
      }
    }
    return wanted;
  }

  /**
   * In a domain that Tend made, a field that is left out stands for its default, so that deleting a
   * list from the graph is an edit like any other. In anyone else's, it decides nothing.
   */
  boolean manages(DomainProperty property, DomainDefinition found) {
    boolean own = found.isMadeByTend();
    return switch (property) {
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

  private void apply(DomainProperty property, DomainDefinition to) {
    switch (property) {
      case MAXCPUS -> {
        int max = want.plugsCpus() ? want.mostCpus() : want.cpus();
        to.setCpus(Math.min(to.cpus(), max), max);
      }
      case CPUS -> to.setCpus(want.cpus(), to.maxCpus());
      case MEMORY -> {
        long memory = DomainDefinition.rounded(want.memory());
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
      case DISK -> new DeviceEditor(to).setDrives(property, want.disk());
      case CDROM -> new DeviceEditor(to).setDrives(property, want.cdrom());
      case NETWORK -> new DeviceEditor(to).setNetworks(want.network());
      case FILESYSTEM -> new DeviceEditor(to).setFilesystems(want.filesystem());
    }
  }
}
