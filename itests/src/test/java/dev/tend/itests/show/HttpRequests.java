package dev.tend.itests.show;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Requests to servers that a test has started. */
final class HttpRequests {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  private HttpRequests() {}

  static HttpResponse<String> get(String url) throws IOException, InterruptedException {
    return send("GET", url, "");
  }

  static HttpResponse<String> send(String method, String url, String body)
      throws IOException, InterruptedException {
    HttpRequest.BodyPublisher content =
        body.isEmpty()
            ? HttpRequest.BodyPublishers.noBody()
            : HttpRequest.BodyPublishers.ofString(body);
    return CLIENT.send(
        HttpRequest.newBuilder(URI.create(url)).method(method, content).build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
