package dev.tend.gapi.yaml;

import dev.tend.api.Bytes;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.travel.Portable;
import dev.tend.gapi.yaml.inventory.Inventory;
import dev.tend.gapi.yaml.syntax.DocumentParser;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.TextDecoder;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the URLs under {@code remote}, and keeps their passwords out of what hosts are sent. */
final class RemoteHostList {
  static final String KEY = "remote";
  private static final Pattern PASSWORD = Pattern.compile("(?i)(://[^\\s:/@]*):[^\\s/@]*@");
  private static final Pattern MAY_HOLD_PASSWORD = Pattern.compile("(?s)[^@]*//[^@]*:.*@.*");

  private RemoteHostList() {}

  /** The hosts under {@code remote}, or if there are none, those of the inventory. */
  static Portable.Destinations read(GraphPreamble preamble) throws InvalidGraphException {
    YamlNode.Mapping root = preamble.readRoot();
    List<Value.Text> urls = urlsOf(root.get(KEY));
    if (preamble.namesInventory(root)) {
      Inventory inventory = preamble.readInventory(root);
      preamble.warnOfUnreadFiles();
      List<Portable.Login> logins =
          urls.isEmpty()
              ? new InventoryDestinations(inventory, preamble.scope()).logins()
              : List.of();
      return new Portable.Destinations(urls, logins, inventory.groups());
    } else if (urls.isEmpty()) {
      throw new InvalidGraphException(
          root.place(),
          "--remote needs the graph to name its host; add \"remote: ssh://HOST\" or \"inventory: FILE\"");
    }
    return new Portable.Destinations(urls, List.of(), Map.of());
  }

  private static List<Value.Text> urlsOf(@Nullable YamlNode given) throws InvalidGraphException {
    List<Value.Text> urls = new ArrayList<>();
    for (YamlNode url : ExpectNode.oneOrMore(given)) {
      if (!(url instanceof YamlNode.Scalar scalar)) {
        throw ExpectNode.mismatch(url, "remote takes an ssh:// URL or a list of them, written out");
      }
      urls.add(new Value.Text(scalar.text(), true, scalar.place()));
    }
    return urls;
  }

  /** Refuses a graph that names hosts. mgmt writes an empty text where it names none. */
  static void requireNone(YamlNode.Mapping root) throws InvalidGraphException {
    YamlNode given = root.get(KEY);
    if (given == null
        || ExpectNode.oneOrMore(given).isEmpty()
        || (given instanceof YamlNode.Scalar url && url.text().isEmpty())) {
      return;
    }
    throw new InvalidGraphException(
        given.place(),
        "this graph is for the hosts under \"remote\"; put --remote before its name to send it"
            + " there, or add --here if you mean this machine");
  }

  /** Takes the passwords out of a graph's {@code remote}. Any other file is returned unchanged. */
  static Bytes withoutPasswords(String file, Bytes content) throws InvalidGraphException {
    String text;
    try {
      text = TextDecoder.decode(file, content.toArray());
    } catch (InvalidGraphException notText) {
      // A secret's file may be binary. In UTF-16 and UTF-32, NUL bytes lie between the letters.
      if (seemsToHavePassword(content.lossyText().replace("\0", ""))) {
        throw notText;
      }
      return content;
    }
    if (!text.contains(KEY) || !hasPassword(file, text)) {
      return content;
    }
    int start = text.length();
    int end = text.length();
    for (YamlNode.Entry entry : rootOf(file, text).entries().values()) {
      if (entry.key().equals(KEY)) {
        start = offsetOf(entry.place(), text);
      } else if (offsetOf(entry.place(), text) > start) {
        end = Math.min(end, offsetOf(entry.place(), text));
      }
    }
    String stripped =
        text.substring(0, start)
            + PASSWORD.matcher(text.substring(start, end)).replaceAll("$1@")
            + text.substring(end);
    if (hasPassword(file, stripped)) {
      throw new InvalidGraphException(
          Place.of(file),
          "a password under remote cannot be kept out of the host's copy; write the URL right"
              + " there, on one line, with percent codes such as %40 for special characters");
    }
    return Bytes.utf8(stripped);
  }

  private static boolean hasPassword(String file, String text) throws InvalidGraphException {
    try {
      return ExpectNode.oneOrMore(rootOf(file, text).get(KEY)).stream()
          .anyMatch(url ->
              url instanceof YamlNode.Scalar it && MAY_HOLD_PASSWORD.matcher(it.text()).matches());
    } catch (InvalidGraphException broken) {
      // A template or a secret's file need not be YAML, but a half-saved graph must not be sent.
      if (seemsToHavePassword(text)) {
        throw broken;
      }
      return false;
    }
  }

  private static boolean seemsToHavePassword(String unparsable) {
    return Pattern.compile("(?is)remote[\"']?\\s*:.*ssh://[^\\s/@]*:\\S*@")
        .matcher(unparsable)
        .find();
  }

  private static YamlNode.Mapping rootOf(String file, String text) throws InvalidGraphException {
    return DocumentParser.parseMap(file, text, DocumentParser.GRAPH_RULE, new ProblemCollector());
  }

  private static int offsetOf(Place place, String text) {
    Matcher breaks = Pattern.compile("\r\n|[\r\n]").matcher(text);
    int offset = 0;
    for (int line = 1; line < place.line() && breaks.find(); line++) {
      offset = breaks.end();
    }
    return Math.min(offset + Math.max(0, place.column() - 1), text.length());
  }
}
