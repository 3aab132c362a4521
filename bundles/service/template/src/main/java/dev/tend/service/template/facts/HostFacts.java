package dev.tend.service.template.facts;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.kit.disk.OsRelease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a graph may know of a host: the facts in {@link #NAMES}. The host's name in Tend is not
 * among them, because a GAPI gets that from its context.
 */
public final class HostFacts {
  /** The names of the facts that {@link #ofNetwork} gives. */
  public static final List<String> NETWORK =
      List.of(
          "addresses", "nodename", "fqdn", "domain", "interfaces", "default_ipv4", "default_ipv6");

  /** The names of all facts. */
  public static final List<String> NAMES =
      withNetwork("os", "kernel", "architecture", "processors", "memory", "memory_mb");

  private static final String MAP = "{";
  private static final String LIST = "[";
  private static final String END = "";
  private static final String TEXT = "=";
  private static final int MAX_DEPTH = 8;

  private HostFacts() {}

  private static List<String> withNetwork(String... ofSystem) {
    List<String> names = new ArrayList<>(List.of(ofSystem));
    names.addAll(NETWORK);
    return List.copyOf(names);
  }

  /** Asks the kernel and files under {@code /etc} afresh. It sends nothing, not even to DNS. */
  public static Value.Mapping ofThisHost() {
    List<Value.Entry> facts = new ArrayList<>(ofSystem().entries());
    facts.addAll(ofNetwork().entries());
    return new Value.Mapping(facts, Place.NOWHERE);
  }

  /** All facts but those about the network, which take longer to gather. */
  public static Value.Mapping ofSystem() {
    return Value.Mapping.of(gather(Path.of("/")));
  }

  /** The facts in {@link #NETWORK}. */
  public static Value.Mapping ofNetwork() {
    return Value.Mapping.of(NetworkFacts.gather(Path.of("/"), NetworkFacts.devices()));
  }

  /** The facts of the system whose files lie under that root. */
  static Map<String, Object> gather(Path root) {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("os", os(OsRelease.under(root)));
    facts.put("kernel", System.getProperty("os.version"));
    String architecture = System.getProperty("os.arch");
    facts.put("architecture", architecture.equals("amd64") ? "x86_64" : architecture);
    facts.put("processors", Runtime.getRuntime().availableProcessors());
    for (String line : lines(root.resolve("proc/meminfo"))) {
      if (line.startsWith("MemTotal:")) {
        long kibibytes = Long.parseLong(line.replaceAll("[^0-9]", ""));
        facts.put("memory", kibibytes * 1024);
        facts.put("memory_mb", kibibytes / 1024);
      }
    }
    return facts;
  }

  private static Map<String, String> os(OsRelease release) {
    Map<String, String> os = new LinkedHashMap<>();
    os.put("family", release.family());
    os.put("id", release.id());
    os.put("name", release.get("NAME", "Linux"));
    os.put("version", release.get("VERSION_ID", ""));
    os.put("codename", release.get("VERSION_CODENAME", ""));
    return os;
  }

  static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException unavailable) {
      return List.of();
    }
  }

  /** This host's facts as {@link dev.tend.api.travel.Portable#facts} gives them. */
  public static List<String> encodeThisHost() {
    List<String> words = new ArrayList<>();
    encode(ofThisHost(), words);
    return words;
  }

  private static void encode(Value fact, List<String> words) {
    if (fact instanceof Value.Mapping map) {
      words.add(MAP);
      for (Value.Entry entry : map.entries()) {
        words.add(entry.key());
        encode(entry.value(), words);
      }
      words.add(END);
    } else if (fact instanceof Value.Sequence list) {
      words.add(LIST);
      list.items().forEach(item -> encode(item, words));
      words.add(END);
    } else {
      words.add(TEXT + fact);
    }
  }

  /**
   * Reads what {@link #encodeThisHost} gave on another host. A fact may become part of a path here,
   * and must not lead out of the graph's folders, so each ".." in one becomes "_".
   */
  public static Value.Mapping decode(List<String> words) throws InvalidGraphException {
    if (decode(new ArrayDeque<>(words), MAX_DEPTH) instanceof Map<?, ?> facts) {
      return Value.Mapping.of(facts);
    }
    throw malformed();
  }

  private static Object decode(Deque<String> words, int depthLeft) throws InvalidGraphException {
    String word = words.poll();
    if (word == null || depthLeft == 0) {
      throw malformed();
    } else if (word.startsWith(TEXT)) {
      return word.substring(1).replace("..", "_");
    }
    Map<String, Object> entries = new LinkedHashMap<>();
    List<Object> items = new ArrayList<>();
    while (!words.isEmpty() && !words.element().equals(END)) {
      if (word.equals(MAP)) {
        entries.put(words.remove().replace("..", "_"), decode(words, depthLeft - 1));
      } else {
        items.add(decode(words, depthLeft - 1));
      }
    }
    words.poll();
    return word.equals(MAP) ? entries : items;
  }

  private static InvalidGraphException malformed() {
    return new InvalidGraphException(Place.NOWHERE, "the host's facts make no sense");
  }
}
