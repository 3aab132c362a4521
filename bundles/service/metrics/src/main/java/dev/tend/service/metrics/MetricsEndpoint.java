package dev.tend.service.metrics;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Supplier;

/**
 * Serves Prometheus's classic text format, and no other: in OpenMetrics, {@code mgmt_failures} and
 * {@code mgmt_failures_total} would be one name. One registry would refuse the pair for the same
 * reason, so they come from separate sources.
 */
final class MetricsEndpoint {
  static final String PATH = "/metrics";

  private MetricsEndpoint() {}

  static HttpServer start(InetSocketAddress address, List<Supplier<MetricSnapshots>> sources)
      throws IOException {
    HttpServer server = HttpServer.create(address, 0);
    server.createContext(PATH, exchange -> answer(exchange, sources));
    server.setExecutor(Thread::startVirtualThread);
    server.start();
    return server;
  }

  private static void answer(HttpExchange exchange, List<Supplier<MetricSnapshots>> sources)
      throws IOException {
    try (exchange) {
      // The server matches by prefix.
      if (!exchange.getRequestURI().getPath().equals(PATH)) {
        exchange.sendResponseHeaders(404, -1);
        return;
      }
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      for (Supplier<MetricSnapshots> source : sources) {
        PrometheusTextFormatWriter.create().write(text, source.get());
      }
      exchange.getResponseHeaders().set("Content-Type", PrometheusTextFormatWriter.CONTENT_TYPE);
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(200, -1);
      } else {
        exchange.sendResponseHeaders(200, text.size());
        text.writeTo(exchange.getResponseBody());
      }
    }
  }
}
