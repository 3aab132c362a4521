package dev.tend.service.systemd;

import dev.tend.api.Failure;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.machine.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Which systemd to talk to. List it in {@code providers}, and pass it to {@code context.use}. */
public enum Bus implements Provider<SystemdClient> {
  /** The machine's systemd. */
  SYSTEM,
  /** The systemd of the user who runs Tend. */
  SESSION;

  public static Bus of(boolean session) {
    return session ? SESSION : SYSTEM;
  }

  @Override
  public SystemdClient open(Machine machine) throws Failure, InterruptedException {
    SignalDispatcher signals = new SignalDispatcher();
    return new SystemdClient(this, machine, new ReconnectingConnection(this, signals), signals);
  }

  /** Where an administrator's own unit files go. */
  public Path unitFolder() {
    String home = variable("HOME").orElse(System.getProperty("user.home"));
    String settings = variable("XDG_CONFIG_HOME").orElse(home + "/.config");
    return this == SYSTEM ? Path.of("/etc/systemd/system") : Path.of(settings, "systemd/user");
  }

  /** The UID of a unit. A session's unit has another than the system's unit of the same name. */
  public Uid uid(UnitName unit) {
    return new Uid(this == SYSTEM ? "unit" : "session-unit", unit.text());
  }

  /** Adds needs for the files that may define a unit, and for their folders of drop-ins. */
  public Uids withNeedsForFilesOf(UnitName unit, Uids uids) {
    String sort = this == SYSTEM ? "system" : "user";
    Uids more = uids;
    for (String parent : List.of("/etc/systemd", "/usr/lib/systemd", "/lib/systemd")) {
      more = withNeedsForFilesIn(Path.of(parent, sort), unit, more);
    }
    return this == SYSTEM
        ? more.needs(Uid.path(unit.initScript()))
        : withNeedsForFilesIn(unitFolder(), unit, more);
  }

  private static Uids withNeedsForFilesIn(Path folder, UnitName unit, Uids uids) {
    Uids more = uids;
    for (String name : unit.fileNames()) {
      more =
          more.needs(Uid.path(folder.resolve(name))).needs(Uid.path(folder.resolve(name + ".d")));
    }
    return more;
  }

  String address() throws IOException {
    String given = System.getenv("DBUS_" + name() + "_BUS_ADDRESS");
    if (given != null && given.startsWith("unix:path=")) {
      return given.split(";", -1)[0];
    } else if (this == SYSTEM) {
      return "unix:path=/run/dbus/system_bus_socket";
    }
    return "unix:path=" + variable("XDG_RUNTIME_DIR").orElse("/run/user/" + ownUid()) + "/bus";
  }

  Failure unreachable(String cause) {
    return new Failure(
        this == SYSTEM
            ? "cannot reach systemd on the system bus (%s); boot with systemd, and install the package dbus"
                .formatted(cause)
            : "cannot reach this user's systemd (%s); install the package dbus-user-session, and log in or run loginctl enable-linger"
                .formatted(cause));
  }

  static long ownUid() throws IOException {
    return Integer.toUnsignedLong((int) Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> value.startsWith("/"));
  }
}
