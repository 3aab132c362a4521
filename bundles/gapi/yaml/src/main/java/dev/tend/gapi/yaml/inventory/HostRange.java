package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The hosts that one key under {@code hosts} stands for, as in {@code web[01:50].example.com:2222}.
 *
 * @param port empty if none is given
 */
record HostRange(List<String> names, String port) {
  static final int MAX_HOSTS = 100_000;

  private static final int MAX_LENGTH = 300;
  private static final Pattern IPV6_WITH_PORT =
      Pattern.compile("\\[((?:[0-9a-fA-F.]*:){2,}[0-9a-fA-F.]*)]:(\\d+)");
  private static final Pattern WITH_PORT = Pattern.compile("((?:[^:\\[]|\\[[^\\]]*])+):(\\d+)");
  private static final Pattern RANGE =
      Pattern.compile("\\[(?:(\\d{0,9}):(\\d{1,9})|([a-zA-Z]):([a-zA-Z]))(?::([1-9]\\d{0,8}))?]");
  private static final String LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

  static HostRange parse(String key, Place place) throws InvalidGraphException {
    if (key.length() > MAX_LENGTH) {
      throw new InvalidGraphException(place, "a host's name has at most 300 characters");
    } else if (key.indexOf(':') < 0 && key.indexOf('[') < 0) {
      return new HostRange(List.of(key), "");
    }
    Matcher withPort = IPV6_WITH_PORT.matcher(key);
    if (!withPort.matches()) {
      withPort = WITH_PORT.matcher(key);
    }
    return withPort.matches()
        ? new HostRange(expand(withPort.group(1), place), withPort.group(2))
        : new HostRange(expand(key, place), "");
  }

  private static List<String> expand(String pattern, Place place) throws InvalidGraphException {
    int open = pattern.indexOf('[');
    if (open < 0) {
      return List.of(pattern);
    }
    Matcher range = RANGE.matcher(pattern).region(open, pattern.length());
    if (!range.lookingAt()) {
      throw new InvalidGraphException(
          place, "this is no range of hosts; write web[01:50], db-[a:f], or with a step [1:9:2]");
    }
    List<String> tails = expand(pattern.substring(range.end()), place);
    List<String> names = new ArrayList<>();
    for (String item : itemsOf(range, place)) {
      for (String tail : tails) {
        names.add(pattern.substring(0, open) + item + tail);
      }
      requireWithinLimit(names.size(), place);
    }
    return names;
  }

  private static List<String> itemsOf(Matcher range, Place place) throws InvalidGraphException {
    boolean letters = range.group(3) != null;
    String from = range.group(letters ? 3 : 1);
    String to = range.group(letters ? 4 : 2);
    int first = letters ? LETTERS.indexOf(from) : Integer.parseInt("0" + from);
    int last = letters ? LETTERS.indexOf(to) : Integer.parseInt(to);
    int step = range.group(5) == null ? 1 : Integer.parseInt(range.group(5));
    int width = from.length() > 1 && from.startsWith("0") ? from.length() : 0;
    if (first > last) {
      throw new InvalidGraphException(place, "this range runs backwards; swap its two ends");
    } else if (width > 0 && to.length() != width) {
      throw new InvalidGraphException(
          place, "with leading zeros, both ends of a range need as many digits, as in [001:120]");
    }
    requireWithinLimit((last - first) / step + 1, place);
    List<String> items = new ArrayList<>();
    for (int i = first; i <= last; i += step) {
      String item = letters ? LETTERS.substring(i, i + 1) : Integer.toString(i);
      items.add("0".repeat(Math.max(0, width - item.length())) + item);
    }
    return items;
  }

  static void requireWithinLimit(int hosts, Place place) throws InvalidGraphException {
    if (hosts > MAX_HOSTS) {
      throw new InvalidGraphException(
          place, "with this, the inventory has more than 100,000 hosts; split it");
    }
  }
}
