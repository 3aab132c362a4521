package dev.tend.resource.virt;

import static java.util.stream.Collectors.joining;

import dev.tend.api.kind.Diff;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The part of a domain's definition that one field manages. */
enum DomainProperty {
  MAXCPUS,
  CPUS,
  MEMORY,
  OSINIT,
  BOOT,
  DISK,
  CDROM,
  NETWORK,
  FILESYSTEM;

  static List<DomainProperty> differing(DomainDefinition one, DomainDefinition other) {
    return Stream.of(values()).filter(it -> !it.valueIn(one).equals(it.valueIn(other))).toList();
  }

  String field() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Its value, as text to show and to compare. */
  String valueIn(DomainDefinition definition) {
    return switch (this) {
      case MAXCPUS -> String.valueOf(definition.maxCpus());
      case CPUS -> String.valueOf(definition.cpus());
      case MEMORY -> definition.memory() + " KiB";
      case OSINIT -> definition.init();
      case BOOT -> String.join(", ", definition.boot());
      case DISK, CDROM, NETWORK, FILESYSTEM ->
          devices(definition).stream().map(DeviceEditor::describe).collect(joining(", "));
    };
  }

  Diff diff(DomainDefinition found, DomainDefinition wanted) {
    return Diff.of(field(), shown(found), shown(wanted));
  }

  Optional<String> shown(DomainDefinition definition) {
    return Optional.of(valueIn(definition)).filter(text -> !text.isEmpty());
  }

  List<XmlElement> devices(DomainDefinition definition) {
    return switch (this) {
      case DISK, CDROM ->
          definition.devices("disk").stream()
              .filter(it -> it.get("device").equals(field()))
              .toList();
      case NETWORK -> definition.devices("interface");
      case FILESYSTEM -> definition.devices("filesystem");
      case MAXCPUS, CPUS, MEMORY, OSINIT, BOOT -> List.of();
    };
  }

  void copy(DomainDefinition from, DomainDefinition to) {
    switch (this) {
      case MAXCPUS -> to.setCpus(Math.min(to.cpus(), from.maxCpus()), from.maxCpus());
      case CPUS -> to.setCpus(from.cpus(), Math.max(from.cpus(), to.maxCpus()));
      case MEMORY -> to.setMemory(Math.min(from.memory(), from.maxMemory()), from.maxMemory());
      case OSINIT -> to.setInit(from.init());
      case BOOT -> to.setBoot(from.boot());
      case DISK, CDROM, NETWORK, FILESYSTEM -> to.replaceDevices(devices(to), devices(from));
    }
  }
}
