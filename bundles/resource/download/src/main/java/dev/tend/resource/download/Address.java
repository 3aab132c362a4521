package dev.tend.resource.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;

/** An HTTP or HTTPS URL. Its text leaves out the user, password and query, which may be secret. */
record Address(URI uri) {
  static Optional<Address> parse(String text) {
    try {
      URI uri = new URI(text.strip());
      boolean http = String.valueOf(uri.getScheme()).matches("(?i)https?");
      return http && uri.getHost() != null && uri.getPort() <= 0xFFFF
          ? Optional.of(new Address(uri))
          : Optional.empty();
    } catch (URISyntaxException malformed) {
      return Optional.empty();
    }
  }

  /** Where a redirect leads. */
  Optional<Address> resolve(String location) {
    String reference = location.strip().replace(" ", "%20");
    try {
      // URI follows RFC 2396, which drops the last name of the path before a bare query.
      String whole = reference.startsWith("?") ? uri.getRawPath() + reference : reference;
      return parse(target().resolve(new URI(whole)).toString());
    } catch (URISyntaxException malformed) {
      return Optional.empty();
    }
  }

  String scheme() {
    return uri.getScheme().toLowerCase(Locale.ROOT);
  }

  boolean isSecure() {
    return scheme().equals("https");
  }

  String host() {
    return uri.getHost().toLowerCase(Locale.ROOT);
  }

  int port() {
    return uri.getPort() >= 0 ? uri.getPort() : isSecure() ? 443 : 80;
  }

  boolean sharesOriginWith(Address other) {
    return scheme().equals(other.scheme()) && host().equals(other.host()) && port() == other.port();
  }

  /** What is asked for: all but the user and password. */
  URI target() {
    return URI.create(this + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()));
  }

  /** The user and password, as a header carries them. */
  Optional<String> authorization() {
    return Optional.ofNullable(uri.getRawUserInfo())
        .map(raw ->
            URLDecoder.decode(raw.replace("+", "%2B") + (raw.contains(":") ? "" : ":"), UTF_8))
        .map(plain -> "Basic " + Base64.getEncoder().encodeToString(plain.getBytes(UTF_8)));
  }

  @Override
  public String toString() {
    String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
    return scheme() + "://" + host() + port + (uri.getRawPath().isEmpty() ? "/" : uri.getRawPath());
  }
}
