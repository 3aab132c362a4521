package dev.tend.resource.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;

/** A web server on the loopback address, which notes what it is asked. */
final class TestWebServer implements AutoCloseable {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  final List<Headers> requests = new CopyOnWriteArrayList<>();
  volatile HttpHandler handler = exchange -> send(exchange, "hello");

  private final HttpServer server;

  TestWebServer() throws IOException {
    this(HttpServer.create(ANY_PORT, 0));
  }

  private TestWebServer(HttpServer server) {
    this.server = server;
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestHeaders());
          handler.handle(exchange);
        });
    server.start();
  }

  static TestWebServer secure(SSLContext tls) throws IOException {
    HttpsServer server = HttpsServer.create(ANY_PORT, 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    return new TestWebServer(server);
  }

  String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://localhost:"
        + server.getAddress().getPort()
        + "/";
  }

  void redirectTo(String location) {
    handler =
        exchange -> {
          exchange.getResponseHeaders().add("Location", location);
          exchange.sendResponseHeaders(302, -1);
          exchange.close();
        };
  }

  static void send(HttpExchange exchange, String text) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(text.getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
