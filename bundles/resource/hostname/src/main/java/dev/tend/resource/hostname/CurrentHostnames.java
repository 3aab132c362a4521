package dev.tend.resource.hostname;

import dev.tend.api.Failure;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.service.systemd.Steps;
import dev.tend.service.systemd.SystemdClient;
import dev.tend.service.systemd.SystemdDaemon;
import java.util.Map;
import java.util.Optional;

/** The names that hostnamed gave. One that is not set is empty. */
record CurrentHostnames(SystemdClient systemd, Map<?, ?> properties) {
  static CurrentHostnames read(SystemdClient systemd) throws Failure, InterruptedException {
    return new CurrentHostnames(systemd, systemd.properties(SystemdDaemon.HOSTNAMED));
  }

  String get(HostnameType name) {
    return properties.get(name.property) instanceof String value ? value : "";
  }

  /** Whether a static name would keep the wanted transient one from being set. */
  boolean overrules(Map<HostnameType, String> wanted) {
    String fixed = wanted.getOrDefault(HostnameType.STATIC, get(HostnameType.STATIC));
    return !fixed.isEmpty() && !wanted.getOrDefault(HostnameType.TRANSIENT, fixed).equals(fixed);
  }

  Finding changeTo(Map<HostnameType, String> wanted) {
    Steps steps = new Steps();
    wanted.forEach((name, value) -> {
      if (!get(name).equals(value)) {
        steps.add(Diff.of(name.field(), shown(get(name)), shown(value)), () -> set(name, value));
        steps.remember(name.field(), get(name), value);
        if (name == HostnameType.STATIC) {
          // The kernel's name follows the static one.
          steps.remember(HostnameType.TRANSIENT.field(), get(HostnameType.TRANSIENT), value);
        }
      }
    });
    return steps.finding();
  }

  private void set(HostnameType name, String value) throws Failure, InterruptedException {
    var _ = systemd.call(SystemdDaemon.HOSTNAMED, "Set" + name.property, value, false);
    String now = read(systemd).get(name);
    if (!now.equals(value)) {
      throw new Failure(
          "hostnamed left %s as \"%s\"; see journalctl -u systemd-hostnamed"
              .formatted(name.field(), now));
    }
  }

  private static Optional<String> shown(String value) {
    return Optional.of(value).filter(it -> !it.isEmpty());
  }
}
