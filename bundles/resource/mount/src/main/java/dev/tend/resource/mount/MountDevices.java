package dev.tend.resource.mount;

import dev.tend.api.Failure;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import dev.tend.kit.SystemTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the device that an entry of fstab names, and tells whether a mount is of that device. */
final class MountDevices {
  private static final SystemTool FINDFS =
      new SystemTool("findfs", "install the package util-linux");

  private MountDevices() {}

  /** The device, with a tag such as {@code UUID=} looked up. Empty if there is none such. */
  static Optional<String> locate(FstabEntry entry, Machine machine)
      throws Failure, InterruptedException {
    String device = entry.plainDevice();
    if (device.matches("(UUID|LABEL|PARTUUID|PARTLABEL)=.+")) {
      Exit exit = machine.processes().run(FINDFS.command(List.of(device)));
      return exit.succeeded() ? Optional.of(exit.stdout().lossyText().strip()) : Optional.empty();
    }
    return isPath(entry) && !Files.exists(Path.of(device)) ? Optional.empty() : Optional.of(device);
  }

  /** The entry in /dev that appears when the device is attached. */
  static Optional<Path> nodeOf(FstabEntry entry) {
    String device = entry.plainDevice();
    if (device.matches("(UUID|LABEL|PARTUUID|PARTLABEL)=[^/]+")) {
      String tag = device.substring(0, device.indexOf('='));
      String name = device.substring(tag.length() + 1).replace(" ", "\\x20");
      return Optional.of(Path.of("/dev/disk/by-" + tag.toLowerCase(Locale.ROOT), name));
    }
    return device.startsWith("/dev/") ? Optional.of(Path.of(device)) : Optional.empty();
  }

  /** A name with two slashes at its start is an SMB share. */
  private static boolean isPath(FstabEntry entry) {
    return entry.device().startsWith("/") && !entry.device().startsWith("//");
  }

  static boolean matches(MountInfoEntry mount, FstabEntry entry, Machine machine)
      throws IOException, InterruptedException {
    if (mount.type().equals("autofs")) {
      // The device is only mounted once a program enters the mount point.
      return entry.options().has("x-systemd.automount");
    }
    String device = locate(entry, machine).orElse(null);
    if (device == null) {
      return entry.device().equals(mount.source());
    }
    if (entry.options().binds()
        || (isPath(entry)
            && entry.type().matches("auto|none|")
            && Files.isDirectory(Path.of(device)))) {
      return Files.isSameFile(Path.of(device), Path.of(mount.point()));
    }
    if (device.startsWith("/") && !device.startsWith("//")) {
      return matchesFile(mount, Path.of(device)) && matchesSubvolume(mount, entry.options());
    }
    if (device.contains(":") || device.contains("/")) {
      return trimmed(device).equals(trimmed(mount.source()));
    }
    boolean sameType = entry.type().equals("auto") || mount.type().equals(entry.type());
    // Such a file system takes any word for its source.
    boolean nameless = Set.of("tmpfs", "proc", "sysfs", "ramfs", "devpts").contains(mount.type());
    return sameType
        && (device.equals(mount.source()) || (nameless && entry.type().equals(mount.type())));
  }

  private static boolean matchesFile(MountInfoEntry mount, Path device) throws IOException {
    Path backing = Path.of("/sys/dev/block", mount.number(), "loop/backing_file");
    return isSame(device, mount.source())
        || (Files.exists(backing) && isSame(device, Files.readString(backing).strip()))
        || (mount.type().equals("btrfs") && shareBtrfs(device, Path.of(mount.source())))
        // The root's source may be /dev/root, which does not exist.
        || numberOf((long) Files.getAttribute(device, "unix:rdev")).equals(mount.number());
  }

  /** A tag leads to any of a file system's devices, and the kernel names just one. */
  private static boolean shareBtrfs(Path one, Path other) throws IOException {
    if (!Files.exists(other)) {
      return false;
    }
    List<Path> names = List.of(one.toRealPath().getFileName(), other.toRealPath().getFileName());
    try (Stream<Path> systems = Files.list(Path.of("/sys/fs/btrfs"))) {
      return systems.anyMatch(
          it -> names.stream().allMatch(name -> Files.exists(it.resolve("devices").resolve(name))));
    }
  }

  private static boolean isSame(Path device, String other) throws IOException {
    return other.startsWith("/")
        && Files.exists(Path.of(other))
        && Files.isSameFile(device, Path.of(other));
  }

  /** See makedev(3). */
  static String numberOf(long device) {
    long major = ((device >> 8) & 0xfff) | ((device >>> 32) & 0xfffff000L);
    long minor = (device & 0xff) | ((device >> 12) & 0xffffff00L);
    return major + ":" + minor;
  }

  private static boolean matchesSubvolume(MountInfoEntry mount, MountOptions wanted) {
    String name = wanted.value("subvol").orElse(null);
    return name == null || trimmed(("/" + name).replace("//", "/")).equals(trimmed(mount.root()));
  }

  private static String trimmed(String name) {
    return name.replaceFirst("/+$", "");
  }
}
