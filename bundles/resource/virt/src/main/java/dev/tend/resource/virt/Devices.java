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
record Devices(Definition definition) {
  private static final int LETTERS = 26;

  static String describe(Tag device) {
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

  /** Goes by position, since that decides a drive's name in the guest. */
  void setDrives(Part part, List<Spec.Drive> drives) {
    List<Tag> old = part.devices(definition);
    for (int i = 0; i < Math.max(old.size(), drives.size()); i++) {
      if (i >= drives.size()) {
        old.get(i).remove();
      } else if (i >= old.size()) {
        Tag disk = definition.root().ensure("devices").add("disk").set("device", part.field());
        addTarget(disk, part);
        load(disk, drives.get(i));
      } else if (!holds(old.get(i), drives.get(i))) {
        load(old.get(i), drives.get(i));
      }
    }
  }

  void setNetworks(List<Spec.Network> networks) {
    List<Tag> old = Part.NETWORK.devices(definition);
    List<Tag> spare = new ArrayList<>(old);
    List<Tag> fresh = new ArrayList<>();
    for (Spec.Network network : networks) {
      // A card without a MAC must not take the one whose MAC a later card asks for.
      Predicate<String> suits =
          mac ->
              network.mac().isEmpty()
                  ? networks.stream().noneMatch(other -> other.mac().equalsIgnoreCase(mac))
                  : network.mac().equalsIgnoreCase(mac);
      fresh.add(
          take(
                  spare,
                  it ->
                      it.child("source").get("network").equals(network.name())
                          && suits.test(it.child("mac").get("address")))
              .orElseGet(() -> card(network)));
    }
    definition.replaceDevices(old, fresh);
  }

  void setFilesystems(List<Spec.Filesystem> filesystems) {
    List<Tag> old = Part.FILESYSTEM.devices(definition);
    List<Tag> spare = new ArrayList<>(old);
    List<Tag> fresh = new ArrayList<>();
    for (Spec.Filesystem filesystem : filesystems) {
      Tag share = share(filesystem);
      fresh.add(take(spare, it -> describe(it).equals(describe(share))).orElse(share));
    }
    definition.replaceDevices(old, fresh);
  }

  private static Optional<Tag> take(List<Tag> spare, Predicate<Tag> fits) {
    Optional<Tag> found = spare.stream().filter(fits).findFirst();
    found.ifPresent(spare::remove);
    return found;
  }

  private static boolean holds(Tag disk, Spec.Drive drive) {
    return source(disk).equals(drive.source().path().toString())
        && (drive.type().isEmpty() || drive.type().equals(format(disk)));
  }

  private static void load(Tag disk, Spec.Drive drive) {
    boolean block = drive.source().path().startsWith("/dev");
    Stream.of("source", "backingStore", "auth", "encryption")
        .forEach(name -> disk.all(name).forEach(Tag::remove));
    disk.set("type", block ? "block" : "file");
    disk.add("source").set(block ? "dev" : "file", drive.source().path());
    disk.ensure("driver").set("type", drive.type().isEmpty() ? "raw" : drive.type());
  }

  /** libvirt sorts drives by name, so a new one gets a name after all that are taken. */
  private void addTarget(Tag disk, Part part) {
    String prefix = part == Part.DISK ? "vd" : "sd";
    int last =
        definition.devices("disk").stream()
            .map(it -> it.child("target").get("dev"))
            .filter(name -> name.matches(prefix + "[a-z]+"))
            .mapToInt(name -> name.chars().skip(2).reduce(0, (n, c) -> n * LETTERS + c - 'a' + 1))
            .max()
            .orElse(0);
    disk.add("target")
        .set("dev", prefix + letters(last + 1))
        .set("bus", part == Part.DISK ? "virtio" : definition.isX86() ? "sata" : "scsi");
  }

  /** Counts a, b, ..., z, aa. */
  private static String letters(int number) {
    return number == 0
        ? ""
        : letters((number - 1) / LETTERS) + (char) ('a' + (number - 1) % LETTERS);
  }

  private Tag card(Spec.Network network) {
    Tag card = definition.root().blank("interface").set("type", "network");
    card.add("source").set("network", network.name());
    if (!network.mac().isEmpty()) {
      card.add("mac").set("address", network.mac().toLowerCase(Locale.ROOT));
    }
    if (definition.isQemu()) {
      card.add("model").set("type", "virtio");
    }
    return card;
  }

  private Tag share(Spec.Filesystem filesystem) {
    Tag share = definition.root().blank("filesystem").set("type", "mount");
    share.set("accessmode", filesystem.access().name().toLowerCase(Locale.ROOT));
    share.add("source").set("dir", filesystem.source().path());
    share.add("target").set("dir", filesystem.target());
    if (filesystem.readOnly()) {
      share.add("readonly");
    }
    return share;
  }

  private static String source(Tag device) {
    return Stream.of("file", "dir", "network", "dev", "bridge", "volume", "name")
        .map(device.child("source")::get)
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("(no source)");
  }

  private static String format(Tag disk) {
    return disk.child("driver").get("type");
  }
}
