package dev.tend.service.systemd;

import java.util.List;
import java.util.stream.Collectors;

/** A call of a method. Its arguments are strings, booleans, and lists of strings. */
record BusCall(
    String destination, String path, String interfaceName, String method, List<Object> arguments) {
  static BusCall toBus(String method, Object... arguments) {
    String bus = "org.freedesktop.DBus";
    return new BusCall(bus, "/org/freedesktop/DBus", bus, method, List.of(arguments));
  }

  static BusCall properties(SystemdDaemon daemon, String path, String interfaceName) {
    return new BusCall(
        daemon.busName, path, "org.freedesktop.DBus.Properties", "GetAll", List.of(interfaceName));
  }

  String signature() {
    return arguments.stream().map(BusCall::typeCodeOf).collect(Collectors.joining());
  }

  private static String typeCodeOf(Object argument) {
    return switch (argument) {
      case Boolean _ -> "b";
      case List<?> _ -> "as";
      default -> "s";
    };
  }
}
