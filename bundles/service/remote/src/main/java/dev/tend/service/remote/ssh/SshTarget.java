package dev.tend.service.remote.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.travel.Portable;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One host, and the graph that is for it. Parts that are not given are empty, and OpenSSH's to
 * choose.
 *
 * @param name also its hostname in the World
 * @param address what OpenSSH is told to connect to
 */
public record SshTarget(
    String name, String address, String user, String password, String port, Path graph) {
  private static final String USER = "(\\w[\\w.@\\\\-]*)?";
  private static final String HOST = "\\w[\\w.-]*|[0-9a-fA-F.]*:[0-9a-fA-F.]*:[0-9a-fA-F:.]+";
  private static final Pattern URL =
      Pattern.compile(
          "(?i)ssh://(?:([^:@/\\s]*)(?::([^@/\\s]*))?@)?"
              + "(?:\\[([0-9a-f:.]+)]|(\\w[\\w.-]*))(?::([1-9]\\d{0,4}))?/?");

  /** No message repeats the URL, which may hold a password. */
  public static SshTarget parse(Value.Text url, Path graph) throws InvalidGraphException {
    Matcher parts = URL.matcher(url.text().strip());
    if (!parts.matches()
        || Integer.parseInt(Objects.requireNonNullElse(parts.group(5), "1")) > 0xFFFF) {
      throw new InvalidGraphException(
          url.place(),
          "remote takes ssh://HOST or ssh://USER:PASSWORD@HOST:PORT, and no other scheme;"
              + " write @, / and spaces in a password as %40, %2F and %20");
    }
    String user = decode(parts.group(1), url.place());
    if (!user.matches(USER)) {
      throw new InvalidGraphException(url.place(), "the user in this URL is no valid name");
    }
    String host = Objects.requireNonNullElse(parts.group(3), parts.group(4));
    return new SshTarget(
        host,
        host,
        user,
        decode(parts.group(2), url.place()),
        Objects.requireNonNullElse(parts.group(5), ""),
        graph);
  }

  /** No part may start with a dash or hold a space, so none can become an option of ssh. */
  public static SshTarget of(Portable.Login login, Path graph) throws InvalidGraphException {
    if (!login.problems().isEmpty()) {
      throw new InvalidGraphException(login.problems());
    }
    String name = login.name().text();
    Value.Text address = login.address().text().isEmpty() ? login.name() : login.address();
    String port = login.port().text();
    require(
        name.matches(HOST),
        login.name(),
        "the name \"" + name + '"',
        "a host name or an IP address");
    require(
        address.text().matches(HOST),
        address,
        "ansible_host of " + name,
        "a host name or an IP address");
    require(
        login.user().text().matches(USER),
        login.user(),
        "ansible_user of " + name,
        "a user's name");
    boolean isPort =
        port.isEmpty() || (port.matches("[1-9]\\d{0,4}") && Integer.parseInt(port) <= 0xFFFF);
    require(isPort, login.port(), "ansible_port of " + name, "a number from 1 to 65535");
    return new SshTarget(name, address.text(), login.user().text(), "", port, graph);
  }

  private static void require(boolean valid, Value.Text part, String what, String rule)
      throws InvalidGraphException {
    if (!valid) {
      throw new InvalidGraphException(
          part.place(),
          what + " must be " + rule + "; OpenSSH's options go in its own configuration");
    }
  }

  private static String decode(@Nullable String text, Place place) throws InvalidGraphException {
    try {
      String plain = text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
      if (plain.chars().noneMatch(Character::isISOControl)) {
        return plain;
      }
    } catch (IllegalArgumentException _) {
      // Reported below.
    }
    throw new InvalidGraphException(
        place, "this URL has a wrong percent code; write % itself as %25");
  }

  @Override
  public String toString() {
    return name;
  }
}
