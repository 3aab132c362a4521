package dev.tend.resource.virt;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Puts a graph's lists of devices into a definition. A device that fits is kept as it is, with its
 * address and whatever else libvirt or an operator gave it.
 */
record DeviceEditor(DomainDefinition definition) {
  private static final int LETTERS = 26;

  static String describe(XmlElement device) {
    Stream<String> words =
        switch (device.element().getTagName()) {
          case "disk" -> Stream.of(source(device), format(device));
          case "interface" -> Stream.of(source(device), device.child("mac").get("address"));
          default ->
              Stream.of(
                  source(device),
                  "at",
                  device.child("target").get("dir"),
                  device.get("accessmode"),
                  device.find("readonly").isPresent() ? "read-only" : "");
        };
    return words.filter(word -> !word.isEmpty()).collect(joining(" "));
  }

  /** Matches drives by position, since that decides their names in the guest. */
  void setDrives(DomainProperty property, List<VirtSpec.Drive> drives) {
    List<XmlElement> old = property.devices(definition);
    for (int i = 0; i < Math.max(old.size(), drives.size()); i++) {
      if (i >= drives.size()) {
        old.get(i).remove();
      } else if (i >= old.size()) {
        XmlElement disk =
            definition.root().ensure("devices").add("disk").set("device", property.field());
        addTarget(disk, property);
        setSource(disk, drives.get(i));
      } else if (!hasSource(old.get(i), drives.get(i))) {
        setSource(old.get(i), drives.get(i));
      }
    }
  }

  void setNetworks(List<VirtSpec.Network> networks) {
    List<XmlElement> old = DomainProperty.NETWORK.devices(definition);
    List<XmlElement> spare = new ArrayList<>(old);
    List<XmlElement> fresh = new ArrayList<>();
    for (VirtSpec.Network network : networks) {
      // A card without a MAC must not take the one whose MAC a later card asks for.
      Predicate<String> suits =
          mac ->
              network.mac().isEmpty()
                  ? networks.stream().noneMatch(other -> other.mac().equalsIgnoreCase(mac))
                  : network.mac().equalsIgnoreCase(mac);
      Predicate<XmlElement> fits =
          card ->
              card.child("source").get("network").equals(network.name())
                  && suits.test(card.child("mac").get("address"));
      fresh.add(take(spare, fits).orElseGet(() -> newInterface(network)));
    }
    definition.replaceDevices(old, fresh);
  }

  void setFilesystems(List<VirtSpec.Filesystem> filesystems) {
    List<XmlElement> old = DomainProperty.FILESYSTEM.devices(definition);
    List<XmlElement> spare = new ArrayList<>(old);
    List<XmlElement> fresh = new ArrayList<>();
    for (VirtSpec.Filesystem filesystem : filesystems) {
      XmlElement share = newFilesystem(filesystem);
      fresh.add(take(spare, it -> describe(it).equals(describe(share))).orElse(share));
    }
    definition.replaceDevices(old, fresh);
  }

  private static Optional<XmlElement> take(List<XmlElement> spare, Predicate<XmlElement> fits) {
    Optional<XmlElement> found = spare.stream().filter(fits).findFirst();
    found.ifPresent(spare::remove);
    return found;
  }

  private static boolean hasSource(XmlElement disk, VirtSpec.Drive drive) {
    return source(disk).equals(drive.source().path().toString())
        && (drive.type().isEmpty() || drive.type().equals(format(disk)));
  }

  private static void setSource(XmlElement disk, VirtSpec.Drive drive) {
    boolean block = drive.source().path().startsWith("/dev");
    Stream.of("source", "backingStore", "auth", "encryption")
        .forEach(name -> disk.all(name).forEach(XmlElement::remove));
    disk.set("type", block ? "block" : "file");
    disk.add("source").set(block ? "dev" : "file", drive.source().path());
    disk.ensure("driver").set("type", drive.type().isEmpty() ? "raw" : drive.type());
  }

  /** libvirt sorts drives by name, so a new one gets a name after all that are taken. */
  private void addTarget(XmlElement disk, DomainProperty property) {
    String prefix = property == DomainProperty.DISK ? "vd" : "sd";
    int last =
        definition.devices("disk").stream()
            .map(it -> it.child("target").get("dev"))
            .filter(name -> name.matches(prefix + "[a-z]+"))
            .mapToInt(name -> name.chars().skip(2).reduce(0, (n, c) -> n * LETTERS + c - 'a' + 1))
            .max()
            .orElse(0);
    String cdromBus = definition.isX86() ? "sata" : "scsi";
    String bus = property == DomainProperty.DISK ? "virtio" : cdromBus;
    disk.add("target").set("dev", prefix + letters(last + 1)).set("bus", bus);
  }

  /** Counts a, b, ..., z, aa. */
  private static String letters(int number) {
    return number == 0
        ? ""
        : letters((number - 1) / LETTERS) + (char) ('a' + (number - 1) % LETTERS);
  }

  private XmlElement newInterface(VirtSpec.Network network) {
    XmlElement card = definition.root().blank("interface").set("type", "network");
    card.add("source").set("network", network.name());
    if (!network.mac().isEmpty()) {
      card.add("mac").set("address", network.mac().toLowerCase(Locale.ROOT));
    }
    if (definition.isQemu()) {
      card.add("model").set("type", "virtio");
    }
    return card;
  }

  private XmlElement newFilesystem(VirtSpec.Filesystem filesystem) {
    XmlElement share = definition.root().blank("filesystem").set("type", "mount");
    share.set("accessmode", filesystem.access().name().toLowerCase(Locale.ROOT));
    share.add("source").set("dir", filesystem.source().path());
    share.add("target").set("dir", filesystem.target());
    if (filesystem.readOnly()) {
      share.add("readonly");
    }
    return share;
  }

  private static String source(XmlElement device) {
    return Stream.of("file", "dir", "network", "dev", "bridge", "volume", "name")
        .map(device.child("source")::get)
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("(no source)");
  }

  private static String format(XmlElement disk) {
    return disk.child("driver").get("type");
  }
}
