package dev.tend.service.systemd;

/** The three names that hostnamed keeps for a machine. */
public enum HostnameType {
  /** Free text for people, in /etc/machine-info. */
  PRETTY("PrettyHostname"),
  /** The name in /etc/hostname. While it is set, the transient name follows it. */
  STATIC("StaticHostname"),
  /** The kernel's name, which is lost at each boot. */
  TRANSIENT("Hostname");

  /** The property of hostnamed. Its setter has the same name after "Set". */
  final String property;

  HostnameType(String property) {
    this.property = property;
  }
}
