package dev.tend.resource.virt;

import java.util.List;
import java.util.Locale;

/** Applies a resource's fields to a domain's definition. */
record DefinitionEditor(VirtSpec want) {
  /** Returns an edited copy. */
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
   * In a domain that Tend made, an omitted field stands for its default, so deleting a list from
   * the graph empties it. In any other domain, an omitted field is not managed.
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
      case BOOT -> {
        List<VirtSpec.Boot> order = want.boot().isEmpty() ? List.of(VirtSpec.Boot.HD) : want.boot();
        to.setBoot(order.stream().map(it -> it.name().toLowerCase(Locale.ROOT)).toList());
      }
      case DISK -> new DeviceEditor(to).setDrives(property, want.disk());
      case CDROM -> new DeviceEditor(to).setDrives(property, want.cdrom());
      case NETWORK -> new DeviceEditor(to).setNetworks(want.network());
      case FILESYSTEM -> new DeviceEditor(to).setFilesystems(want.filesystem());
    }
  }
}
