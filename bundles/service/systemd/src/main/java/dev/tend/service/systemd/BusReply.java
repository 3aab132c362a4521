package dev.tend.service.systemd;

import dev.tend.api.Failure;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The answer to a {@link BusCall}, in plain Java values.
 *
 * @param error the last word of the error's name, or empty if the call succeeded
 */
record BusReply(String error, List<?> values) {
  static final BusReply DISCONNECTED =
      new BusReply("Disconnected", List.of("the connection was lost"));

  boolean succeeded() {
    return error.isEmpty();
  }

  /** Whether the bus or the daemon went away first, as in a restart. */
  boolean wasDisconnected() {
    return error.equals("Disconnected") || error.equals("NoReply");
  }

  boolean isNotFound() {
    return Set.of("NoSuchUnit", "NoSuchMachine", "NoSuchImage", "FileNotFound").contains(error);
  }

  String text() {
    return values.isEmpty() ? error : String.valueOf(values.getFirst());
  }

  Map<?, ?> map() {
    return (Map<?, ?>) values.getFirst();
  }

  BusReply requireSuccess(SystemdDaemon daemon) throws Failure {
    if (succeeded()) {
      return this;
    }
    String hint = "; " + daemon.installHint;
    String cure =
        switch (error) {
          case "AccessDenied", "InteractiveAuthorizationRequired" -> "; run Tend as root";
          case "ServiceUnknown", "NameHasNoOwner" -> hint;
          case "NoSuchUnit", "UnitMasked" -> daemon == SystemdDaemon.SYSTEMD ? "" : hint;
          default -> "";
        };
    String message = text().replaceFirst("\\.$", "");
    throw new Failure(daemon.name().toLowerCase(Locale.ROOT) + " says: " + message + cure);
  }
}
