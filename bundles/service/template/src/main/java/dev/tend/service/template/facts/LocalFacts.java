package dev.tend.service.template.facts;

import dev.tend.kit.disk.OsRelease;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Asks the kernel and {@code os-release} about this host. It sends nothing and resolves no name.
 */
final class LocalFacts {
  private final Path root;

  LocalFacts(Path root) {
    this.root = root;
  }

  Map<String, Object> gather() {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("os", os());
    facts.put("kernel", System.getProperty("os.version"));
    String architecture = System.getProperty("os.arch");
    facts.put("architecture", architecture.equals("amd64") ? "x86_64" : architecture);
    facts.put("processors", Runtime.getRuntime().availableProcessors());
    for (String line : lines("proc/meminfo")) {
      if (line.startsWith("MemTotal:")) {
        long kibibytes = Long.parseLong(line.replaceAll("[^0-9]", ""));
        facts.put("memory", kibibytes * 1024);
        facts.put("memory_mb", kibibytes / 1024);
      }
    }
    facts.put("addresses", addresses());
    return facts;
  }

  private Map<String, String> os() {
    OsRelease release = OsRelease.under(root);
    Map<String, String> os = new LinkedHashMap<>();
    os.put("family", release.family());
    os.put("id", release.id());
    os.put("name", release.get("NAME", "Linux"));
    os.put("version", release.get("VERSION_ID", ""));
    os.put("codename", release.get("VERSION_CODENAME", ""));
    return os;
  }

  /** The addresses that other hosts could use: IPv4 first, then by interface. */
  private static List<String> addresses() {
    List<InetAddress> addresses = new ArrayList<>();
    try {
      List<NetworkInterface> devices = Collections.list(NetworkInterface.getNetworkInterfaces());
      devices.sort(Comparator.comparingInt(NetworkInterface::getIndex));
      for (NetworkInterface device : devices) {
        if (device.isUp()) {
          addresses.addAll(Collections.list(device.getInetAddresses()));
        }
      }
    } catch (SocketException noInterfaces) {
      return List.of();
    }
    return addresses.stream()
        .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
        .sorted(Comparator.comparing(address -> !(address instanceof Inet4Address)))
        .map(address -> address.getHostAddress().replaceFirst("%.*", ""))
        .toList();
  }

  private List<String> lines(String file) {
    try {
      return Files.readAllLines(root.resolve(file));
    } catch (IOException unavailable) {
      return List.of();
    }
  }
}
