package dev.tend.resource.download;

import dev.tend.api.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLException;

/** One GET. It follows redirects itself, to decide what each server is told. */
record Fetch(DownloadSpec want, Address first, Network network) {
  private static final int MOST_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  /** Takes the body of the answer. */
  @FunctionalInterface
  interface Receiver {
    void receive(InputStream body) throws IOException, InterruptedException;
  }

  void into(Receiver receiver) throws Failure, InterruptedException {
    Address address = first;
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      Optional<Address> proxy = network.proxyFor(address);
      HttpClient client = client(address, proxy);
      try {
        var response =
            client.send(request(address, proxy), HttpResponse.BodyHandlers.ofPublisher());
        if (response.statusCode() == 200) {
          Body body = new Body(want.timeout());
          response.body().subscribe(body);
          receiver.receive(body);
          return;
        }
        address = next(address, response);
      } catch (Failure explained) {
        throw explained;
      } catch (IOException e) {
        String route = proxy.map(it -> " through " + it).orElse("");
        throw new Failure("cannot fetch " + address + route + ": " + explain(e));
      } finally {
        client.shutdownNow();
      }
    }
    throw new Failure(first + " redirects more than " + MOST_REDIRECTS + " times; check the url");
  }

  private static Address next(Address from, HttpResponse<?> response) throws Failure {
    int status = response.statusCode();
    if (!REDIRECTS.contains(status)) {
      String cure =
          switch (status) {
            case 401, 403 -> "check the credentials";
            case 407 -> "check the user and password in the proxy variable";
            default -> status >= 500 ? "try again later" : "check the url";
          };
      throw new Failure(from + " answered with status " + status + "; " + cure);
    }
    Address to =
        response
            .headers()
            .firstValue("Location")
            .flatMap(from::resolve)
            .orElseThrow(() -> new Failure(from + " redirects to no HTTP address; check the url"));
    if (from.isSecure() && !to.isSecure()) {
      throw new Failure(from + " redirects to " + to + ", which is not encrypted; use another url");
    }
    return to;
  }

  private HttpClient client(Address address, Optional<Address> proxy) throws Failure {
    HttpClient.Builder client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(
                proxy
                    .map(it -> ProxySelector.of(new InetSocketAddress(it.host(), it.port())))
                    .orElse(HttpClient.Builder.NO_PROXY));
    return (address.isSecure() ? client.sslContext(network.tls()) : client).build();
  }

  private HttpRequest request(Address address, Optional<Address> proxy) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(address.target())
            .timeout(Duration.ofSeconds(want.timeout()))
            .setHeader("User-Agent", "tend");
    proxy
        .flatMap(Address::authorization)
        .ifPresent(it -> request.setHeader("Proxy-Authorization", it));
    if (address.sharesOriginWith(first)) {
      first.authorization().ifPresent(it -> request.setHeader("Authorization", it));
      want.headers().forEach((name, value) -> request.setHeader(name, value.strip()));
    }
    return request.build();
  }

  private static Throwable rootOf(Throwable problem) {
    Throwable cause = problem.getCause();
    return cause == null ? problem : rootOf(cause);
  }

  private String explain(IOException problem) {
    Throwable root = rootOf(problem);
    String said = Objects.requireNonNullElse(root.getMessage(), "the connection broke");
    return switch (problem) {
      case HttpTimeoutException _ ->
          "nothing came for " + want.timeout() + " s; try again, or raise timeout";
      case SSLException _ ->
          "TLS failed ("
              + said
              + "); check the server's certificate, and that this machine trusts its authority";
      case ConnectException _ when root instanceof UnresolvedAddressException ->
          "the host name is unknown; check it, and DNS";
      case ConnectException _ -> "no connection could be made; check the address and the network";
      default -> said;
    };
  }
}
