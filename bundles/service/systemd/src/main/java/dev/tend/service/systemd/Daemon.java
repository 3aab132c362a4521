package dev.tend.service.systemd;

import java.util.List;

/** The parts of systemd that answer on the bus. The bus starts them on demand. */
public enum Daemon {
  SYSTEMD("systemd1", ".Manager", "boot with systemd"),
  HOSTNAMED("hostname1", "", "install systemd-hostnamed, and unmask it"),
  MACHINED("machine1", ".Manager", "install the package systemd-container");

  final String busName;
  final String path;
  final String face;
  final String cure;

  Daemon(String name, String suffix, String cure) {
    busName = "org.freedesktop." + name;
    path = "/org/freedesktop/" + name;
    face = busName + suffix;
    this.cure = cure;
  }

  Call call(String method, Object... arguments) {
    return new Call(busName, path, face, method, List.of(arguments));
  }
}
