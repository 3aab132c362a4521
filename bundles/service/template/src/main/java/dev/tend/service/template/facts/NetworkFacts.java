package dev.tend.service.template.facts;

import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A host's names, interfaces and default routes. No packet is sent, so nothing can hang. */
final class NetworkFacts {
  /** An address, and the length of its network's prefix. */
  record Address(InetAddress address, int prefix) {
    boolean isUsableByOthers() {
      return !address.isLoopbackAddress() && !address.isLinkLocalAddress();
    }

    boolean isInNetworkOf(InetAddress other) {
      int hostBits = 8 * address.getAddress().length - prefix;
      return new BigInteger(1, address.getAddress())
          .shiftRight(hostBits)
          .equals(new BigInteger(1, other.getAddress()).shiftRight(hostBits));
    }
  }

  /** An interface, with its addresses in the kernel's order. */
  record Device(String name, boolean up, String mac, int mtu, List<Address> addresses) {
    List<Address> addresses(boolean ipv4) {
      return addresses.stream()
          .filter(
              it -> it.address instanceof Inet4Address == ipv4 && !it.address.isLinkLocalAddress())
          .toList();
    }
  }

  private record Route(String device, InetAddress gateway, long metric) {}

  private NetworkFacts() {}

  /** The facts of a system with these interfaces, whose files lie under that root. */
  static Map<String, Object> gather(Path root, List<Device> devices) {
    String nodename = String.join("", HostFacts.lines(root.resolve("proc/sys/kernel/hostname")));
    String fqdn = fqdn(nodename, HostFacts.lines(root.resolve("etc/hosts")));
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("addresses", usableAddresses(devices));
    facts.put("nodename", nodename);
    facts.put("fqdn", fqdn);
    facts.put("domain", fqdn.contains(".") ? fqdn.substring(fqdn.indexOf('.') + 1) : "");
    Map<String, Object> interfaces = new TreeMap<>();
    for (Device device : devices) {
      if (!isPortOfGuest(device, root)) {
        interfaces.put(device.name, describe(device));
      }
    }
    facts.put("interfaces", interfaces);
    facts.put("default_ipv4", describeBest(defaultIpv4Routes(root), devices));
    facts.put("default_ipv6", describeBest(defaultIpv6Routes(root), devices));
    return facts;
  }

  /**
   * Whether it is a veth or a tap that comes and goes with a container or a virtual machine. Unlike
   * a card, such a one has no "device" in sysfs, and unlike a bridge, bond or VLAN no DEVTYPE.
   */
  private static boolean isPortOfGuest(Device device, Path root) {
    Path sysfs = root.resolve("sys/class/net").resolve(device.name);
    return device.addresses(true).isEmpty()
        && device.addresses(false).isEmpty()
        && !Files.exists(sysfs.resolve("device"))
        && HostFacts.lines(sysfs.resolve("uevent")).stream()
            .noneMatch(line -> line.startsWith("DEVTYPE="));
  }

  /** As {@code hostname -f} without DNS: the first name on the line of /etc/hosts that has ours. */
  private static String fqdn(String nodename, List<String> hostsFile) {
    for (String line : hostsFile) {
      List<String> words = words(line.split("#", 2)[0]);
      if (words.stream().skip(1).anyMatch(nodename::equalsIgnoreCase)) {
        String canonical = words.get(1);
        if (canonical.contains(".") && !canonical.startsWith("localhost")) {
          return canonical;
        }
      }
    }
    return nodename;
  }

  static List<Device> devices() {
    List<NetworkInterface> all;
    try {
      all = Collections.list(NetworkInterface.getNetworkInterfaces());
    } catch (SocketException noInterfaces) {
      return List.of();
    }
    all.sort(Comparator.comparingInt(NetworkInterface::getIndex));
    List<Device> devices = new ArrayList<>();
    for (NetworkInterface device : all) {
      try {
        byte[] mac = Objects.requireNonNullElse(device.getHardwareAddress(), new byte[0]);
        // The JDK lists an interface's addresses in the reverse of the kernel's order.
        List<Address> addresses =
            device.getInterfaceAddresses().reversed().stream()
                .map(it -> new Address(it.getAddress(), it.getNetworkPrefixLength()))
                .toList();
        String spelled = HexFormat.ofDelimiter(":").formatHex(mac);
        devices.add(
            new Device(device.getName(), device.isUp(), spelled, device.getMTU(), addresses));
      } catch (SocketException _) {
        // It has gone since it was listed, as a container's does.
      }
    }
    return devices;
  }

  /** IPv4 first, then by interface, in the JDK's order and spelling. */
  private static List<String> usableAddresses(List<Device> devices) {
    return devices.stream()
        .filter(Device::up)
        .flatMap(device -> device.addresses.reversed().stream())
        .filter(Address::isUsableByOthers)
        .map(Address::address)
        .sorted(Comparator.comparing(address -> !(address instanceof Inet4Address)))
        .map(NetworkFacts::inFull)
        .toList();
  }

  private static Map<String, Object> describe(Device device) {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("ipv4", device.addresses(true).stream().map(NetworkFacts::describe).toList());
    facts.put("ipv6", device.addresses(false).stream().map(NetworkFacts::describe).toList());
    facts.put("mac", device.mac);
    facts.put("mtu", device.mtu);
    facts.put("up", device.up);
    return facts;
  }

  private static Map<String, Object> describe(Address address) {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("address", shortened(address.address));
    facts.put("prefix", address.prefix);
    return facts;
  }

  /** The route with the lowest metric, and the address from which its packets leave. */
  private static Map<String, Object> describeBest(List<Route> routes, List<Device> devices) {
    Route route = routes.stream().min(Comparator.comparingLong(Route::metric)).orElse(null);
    for (Device device : devices) {
      if (route != null && device.name.equals(route.device)) {
        List<Address> own = device.addresses(route.gateway instanceof Inet4Address);
        Optional<Address> source =
            Stream.concat(own.stream().filter(it -> it.isInNetworkOf(route.gateway)), own.stream())
                .filter(Address::isUsableByOthers)
                .findFirst();
        if (source.isPresent()) {
          Map<String, Object> facts = describe(source.get());
          facts.put("interface", device.name);
          facts.put("gateway", route.gateway.isAnyLocalAddress() ? "" : shortened(route.gateway));
          return facts;
        }
      }
    }
    return Map.of();
  }

  /** The columns are the interface, destination, gateway, flags, two counts, metric and mask. */
  private static List<Route> defaultIpv4Routes(Path root) {
    List<Route> routes = new ArrayList<>();
    for (String line : HostFacts.lines(root.resolve("proc/net/route"))) {
      List<String> row = words(line);
      if (row.size() > 7 && row.get(1).equals("00000000") && row.get(7).equals("00000000")) {
        ByteBuffer gateway = ByteBuffer.allocate(4).order(ByteOrder.nativeOrder());
        gateway.putInt(Integer.parseUnsignedInt(row.get(2), 16));
        routes.add(new Route(row.get(0), addressOf(gateway.array()), Long.parseLong(row.get(6))));
      }
    }
    return routes;
  }

  /** Column 1 is the destination's prefix length, 4 the gateway, 5 the metric, 9 the interface. */
  private static List<Route> defaultIpv6Routes(Path root) {
    List<Route> routes = new ArrayList<>();
    for (String line : HostFacts.lines(root.resolve("proc/net/ipv6_route"))) {
      List<String> row = words(line);
      if (row.size() > 9 && row.get(1).equals("00") && !row.get(9).equals("lo")) {
        InetAddress gateway = addressOf(HexFormat.of().parseHex(row.get(4)));
        routes.add(new Route(row.get(9), gateway, Long.parseLong(row.get(5), 16)));
      }
    }
    return routes;
  }

  private static InetAddress addressOf(byte[] bytes) {
    try {
      return InetAddress.getByAddress(bytes);
    } catch (UnknownHostException wrongLength) {
      throw new IllegalArgumentException(wrongLength);
    }
  }

  private static String inFull(InetAddress address) {
    return address.getHostAddress().replaceFirst("%.*", "");
  }

  /** As {@code ip} prints it: the longest run of two or more zero groups becomes "::". */
  private static String shortened(InetAddress address) {
    String padded = ":" + inFull(address) + ":";
    for (int zeros = 8; zeros > 1; zeros--) {
      int at = padded.indexOf(":0".repeat(zeros) + ":");
      if (at >= 0) {
        String before = padded.substring(Math.min(1, at), at);
        return before + "::" + padded.substring(at + 2 * zeros + 1).replaceFirst(":$", "");
      }
    }
    return inFull(address);
  }

  private static List<String> words(String line) {
    return List.of(line.strip().split("\\s+", -1));
  }
}
