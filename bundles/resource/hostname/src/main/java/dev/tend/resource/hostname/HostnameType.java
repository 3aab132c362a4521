package dev.tend.resource.hostname;

import java.util.Locale;

/** A machine's names, in the order in which they are set. */
enum HostnameType {
  PRETTY("PrettyHostname"),
  STATIC("StaticHostname"),
  TRANSIENT("Hostname");

  /** hostnamed's property, and after "Set" its method. */
  final String property;

  HostnameType(String property) {
    this.property = property;
  }

  String field() {
    return name().toLowerCase(Locale.ROOT) + "_hostname";
  }
}
