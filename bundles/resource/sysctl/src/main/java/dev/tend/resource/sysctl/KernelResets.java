package dev.tend.resource.sysctl;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The network parameters that the kernel changes when another is set; see ip-sysctl.rst. */
final class KernelResets {
  private static final List<SysctlKey> FORWARDING =
      List.of(new SysctlKey("net/ipv4/ip_forward"), new SysctlKey("net/ipv4/conf/all/forwarding"));

  private static final SysctlKey REDIRECTS = new SysctlKey("net/ipv4/conf/all/accept_redirects");

  private KernelResets() {}

  /** The parameters that must be set before this one. */
  static List<SysctlKey> causesOf(SysctlKey key) {
    if (key.equals(REDIRECTS)) {
      return FORWARDING;
    }
    List<String> parts = List.of(key.path().split("/", -1));
    if (!key.path().matches("net/ipv[46]/conf/[^/]+/[^/]+") || parts.get(3).equals("all")) {
      return List.of();
    }
    String name = parts.getLast();
    List<SysctlKey> causes = new ArrayList<>();
    if (parts.get(1).equals("ipv6")) {
      if (name.equals("forwarding") || name.equals("disable_ipv6")) {
        causes.add(new SysctlKey("net/ipv6/conf/all/" + name));
      }
    } else if (name.equals("forwarding")) {
      causes.addAll(FORWARDING);
    } else if (!parts.get(3).equals("default")) {
      // An interface follows the default until it is given a value of its own.
      causes.add(new SysctlKey("net/ipv4/conf/default/" + name));
    }
    return causes;
  }

  /** The value that a parameter has after a boot in which another is set later than it. */
  static Optional<String> afterBoot(SysctlKey key, SysctlKey later, String value) {
    if (key.equals(later) || (FORWARDING.contains(key) && FORWARDING.contains(later))) {
      return Optional.of(value);
    }
    if (!causesOf(key).contains(later) || later.path().contains("/default/")) {
      return Optional.empty();
    }
    if (!FORWARDING.contains(later)) {
      return Optional.of(value);
    }
    // Forwarding is off at boot, and only a change of it has this effect.
    return value.equals("0") ? Optional.empty() : Optional.of(key.equals(REDIRECTS) ? "0" : value);
  }
}
