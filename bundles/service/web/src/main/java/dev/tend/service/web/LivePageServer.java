package dev.tend.service.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tend.api.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;

/**
 * Serves the page, read-only, to requests that carry the token. The token is in no cookie, since a
 * browser would send that to every other port of the host too.
 */
final class LivePageServer implements AutoCloseable {
  private static final String TEXT = "text/plain";
  private static final Map<String, String> FILES =
      Map.of(
          "/", "text/html",
          "/page.css", "text/css",
          "/page.js", "text/javascript",
          "/drawing.js", "text/javascript",
          "/cytoscape.min.js", "text/javascript",
          "/dagre.min.js", "text/javascript");
  private static final Map<String, String> HEADERS =
      Map.of(
          "Cache-Control", "no-store",
          "Referrer-Policy", "no-referrer",
          "X-Content-Type-Options", "nosniff",
          "Content-Security-Policy",
              "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self';"
                  + " img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");

  /** Gives what the page shows, as JSON. */
  interface View {
    String of(Map<String, String> query) throws Failure, InterruptedException;
  }

  private final HttpServer http;
  private final View view;
  private final String token;

  private LivePageServer(HttpServer http, View view) {
    this.http = http;
    this.view = view;
    byte[] random = new byte[24];
    new SecureRandom().nextBytes(random);
    token = HexFormat.of().formatHex(random);
  }

  static LivePageServer listen(InetSocketAddress address, View view) throws IOException {
    LivePageServer server = new LivePageServer(HttpServer.create(address, 0), view);
    server.http.createContext("/", server::serve);
    server.http.setExecutor(Thread::startVirtualThread);
    server.http.start();
    return server;
  }

  String path() {
    return "/?token=" + token;
  }

  int port() {
    return http.getAddress().getPort();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      HEADERS.forEach(exchange.getResponseHeaders()::set);
      Map<String, String> query = queryOf(exchange.getRequestURI());
      String path = exchange.getRequestURI().getPath();
      if (!MessageDigest.isEqual(
          token.getBytes(UTF_8), query.getOrDefault("token", "").getBytes(UTF_8))) {
        send(
            exchange,
            403,
            TEXT,
            "Open the URL that tend status prints. Its token is new with each start.\n");
      } else if (!exchange.getRequestMethod().equals("GET")) {
        exchange.getResponseHeaders().set("Allow", "GET");
        send(exchange, 405, TEXT, "The page is read-only.\n");
      } else if (FILES.containsKey(path)) {
        send(exchange, 200, FILES.get(path), file(path));
      } else if (path.equals("/view")) {
        sendView(exchange, query);
      } else {
        send(exchange, 404, TEXT, "There is no such page.\n");
      }
    }
  }

  private void sendView(HttpExchange exchange, Map<String, String> query) throws IOException {
    try {
      send(exchange, 200, "application/json", view.of(query));
    } catch (Failure | InterruptedException e) {
      send(exchange, 503, TEXT, "Tend is starting or stopping.\n");
    }
  }

  /** The server has refused a URI with a malformed escape before this is called. */
  private static Map<String, String> queryOf(URI uri) {
    Map<String, String> query = new HashMap<>();
    for (String pair : Objects.requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      query.put(parts[0], parts.length < 2 ? "" : URLDecoder.decode(parts[1], UTF_8));
    }
    return query;
  }

  private String file(String path) throws IOException {
    boolean index = path.equals("/");
    try (InputStream stream =
        LivePageServer.class.getResourceAsStream("/page" + (index ? "/index.html" : path))) {
      String text = new String(Objects.requireNonNull(stream).readAllBytes(), UTF_8);
      return index ? text.replace("@TOKEN@", token) : text;
    }
  }

  private static void send(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    boolean bare = exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
    exchange.sendResponseHeaders(status, bare ? -1 : body.length);
    if (!bare) {
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    http.stop(0);
  }
}
