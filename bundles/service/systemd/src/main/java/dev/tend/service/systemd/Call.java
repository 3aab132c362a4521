package dev.tend.service.systemd;

import java.util.List;
import java.util.stream.Collectors;

/** A call of a method. Its arguments are strings, booleans, and lists of strings. */
record Call(String destination, String path, String face, String method, List<Object> arguments) {
  static Call toBus(String method, Object... arguments) {
    String bus = "org.freedesktop.DBus";
    return new Call(bus, "/org/freedesktop/DBus", bus, method, List.of(arguments));
  }

  static Call properties(Daemon daemon, String path, String face) {
    return new Call(
        daemon.busName, path, "org.freedesktop.DBus.Properties", "GetAll", List.of(face));
  }

  String signature() {
    return arguments.stream()
        .map(it -> it instanceof Boolean ? "b" : it instanceof List ? "as" : "s")
        .collect(Collectors.joining());
  }
}
