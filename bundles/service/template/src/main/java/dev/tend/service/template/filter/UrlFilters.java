package dev.tend.service.template.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateException;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The filters that encode, decode and split URLs. */
final class UrlFilters {
  static final String NAMES = "urlencode urldecode urlsplit";

  private static final Pattern ENCODED_BYTES = Pattern.compile("(?:%\\p{XDigit}{2})++");
  private static final Pattern URL =
      Pattern.compile(
          "(?s)(?:(?<scheme>[A-Za-z][A-Za-z0-9+.-]*+):)?(?://(?<netloc>[^/?#]*))?"
              + "(?<path>[^?#]*)(?:\\?(?<query>[^#]*))?(?:#(?<fragment>.*))?");
  private static final Pattern HOST_AND_PORT =
      Pattern.compile("(?:\\[([^]]*+)]|([^:\\[\\]]*+))(?::([0-9]{1,9})?)?");

  private UrlFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "urlencode" ->
          call.subject() instanceof List || call.subject() instanceof Map
              ? query(call)
              : encode(call.text()).replace("+", "%20").replace("%2F", "/");
      case "urldecode" ->
          ENCODED_BYTES
              .matcher(call.strictText().replace('+', ' '))
              .replaceAll(bytes ->
                  Matcher.quoteReplacement(
                      new String(HexFormat.of().withPrefix("%").parseHex(bytes.group()), UTF_8)));
      case "urlsplit" -> split(call);
      default -> throw new AssertionError(call.name());
    };
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("*", "%2A").replace("%7E", "~");
  }

  private static String query(Invocation call) {
    StringBuilder query = new StringBuilder();
    for (Object item : call.subject() instanceof Map ? MapFilters.pairs(call) : call.items()) {
      if (!(item instanceof List<?> pair) || pair.size() != 2) {
        throw new TemplateException("urlencode takes text, a map, or a list of pairs");
      }
      SizeLimits.append(query, query.isEmpty() ? "" : "&");
      SizeLimits.append(query, encode(Conversions.print(pair.getFirst())) + "=");
      SizeLimits.append(query, encode(Conversions.print(pair.getLast())));
    }
    return query.toString();
  }

  private static Object split(Invocation call) {
    Map<String, Object> parts = parts(call.text());
    String wanted = call.optionalText("query", "");
    Object part = wanted.isEmpty() ? parts : parts.get(wanted);
    if (part == null) {
      throw new TemplateException("urlsplit knows the parts " + String.join(", ", parts.keySet()));
    }
    return part;
  }

  /** The scheme, netloc, path, query and fragment, of which any may be empty. */
  static Map<String, Object> mainParts(String text) {
    Matcher url = URL.matcher(text.replaceAll("[\t\r\n]", ""));
    Map<String, Object> parts = new TreeMap<>();
    if (url.matches()) {
      for (String name : URL.namedGroups().keySet()) {
        String part = url.group(name) == null ? "" : url.group(name);
        parts.put(name, name.equals("scheme") ? part.toLowerCase(Locale.ROOT) : part);
      }
    }
    return parts;
  }

  private static Map<String, Object> parts(String text) {
    Map<String, Object> parts = mainParts(text);
    String netloc = String.valueOf(parts.get("netloc"));
    int at = netloc.lastIndexOf('@');
    String[] account = netloc.substring(0, Math.max(0, at)).split(":", 2);
    parts.put("username", at < 0 ? NoneValue.NONE : account[0]);
    parts.put("password", account.length < 2 ? NoneValue.NONE : account[1]);
    Matcher address = HOST_AND_PORT.matcher(netloc.substring(at + 1));
    if (!address.matches() || port(address.group(3)) > 65535) {
      throw new TemplateException("urlsplit cannot read the URL's host and port");
    }
    String host = address.group(1) != null ? address.group(1) : address.group(2);
    parts.put("hostname", host.isEmpty() ? NoneValue.NONE : host.toLowerCase(Locale.ROOT));
    parts.put("port", address.group(3) == null ? NoneValue.NONE : (Object) port(address.group(3)));
    return parts;
  }

  private static long port(@Nullable String digits) {
    return digits == null ? 0 : Long.parseLong(digits);
  }
}
