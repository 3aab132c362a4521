package dev.tend.service.systemd;

import java.util.List;

/** The parts of systemd that answer on the bus. The bus starts them on demand. */
public enum SystemdDaemon {
  SYSTEMD("systemd1", ".Manager", "boot with systemd"),
  HOSTNAMED("hostname1", "", "install systemd-hostnamed, and unmask it"),
  MACHINED("machine1", ".Manager", "install the package systemd-container");

  final String busName;
  final String path;
  final String interfaceName;
  final String installHint;

  SystemdDaemon(String name, String suffix, String installHint) {
    busName = "org.freedesktop." + name;
    path = "/org/freedesktop/" + name;
    interfaceName = busName + suffix;
    this.installHint = installHint;
  }

  BusCall call(String method, Object... arguments) {
    return new BusCall(busName, path, interfaceName, method, List.of(arguments));
  }
}
