package dev.tend.resource.sysctl;

import dev.tend.api.kind.Default;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Identity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The fields of a sysctl resource. */
@Doc("A kernel parameter, set in the running kernel and in a file that is read at boot.")
public record SysctlSpec(
    @Identity
        @DefaultsToName
        @Doc("The parameter, with dots or slashes, such as net.ipv4.ip_forward.")
        String key,
    @Doc("Its value. Any white space may part several fields.") String value,
    @Default("true") @Doc("Sets it in the running kernel.") boolean runtime,
    @Default("true") @Doc("Keeps a line for it in the file.") boolean persist,
    @Identity @Doc("The file, whose other lines stay. By default /etc/sysctl.d/KEY.conf.")
        Optional<Path> path) {
  SysctlKey parsedKey() {
    return SysctlKey.of(key);
  }

  Path file() {
    return path.orElseGet(
        () -> Path.of("/etc/sysctl.d", parsedKey().dotted().replace('/', '_') + ".conf"));
  }

  /** Says which file would give the parameter another value at the next boot. */
  Optional<SysctlBootFiles.Conflict> overriding() throws IOException {
    return persist
        ? SysctlBootFiles.SYSTEM.overriding(file().normalize(), parsedKey(), value)
        : Optional.empty();
  }

  AssignmentEdit assignment() {
    return new AssignmentEdit(file(), parsedKey(), value);
  }
}
