package dev.tend.resource.download;

import dev.tend.api.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.ClientProtocolException;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ConnectionClosedException;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.MalformedChunkCodingException;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.TruncatedChunkException;

/**
 * Fetches a URL. It follows redirects itself, so that credentials and headers go only to their own
 * origin.
 */
record HttpFetcher(DownloadSpec want, HttpUrl first, NetworkSettings network) {
  private static final int MOST_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  /** Takes the body of the answer. */
  @FunctionalInterface
  interface Receiver {
    void receive(InputStream body) throws IOException, InterruptedException;
  }

  void fetchInto(Receiver receiver) throws Failure, InterruptedException {
    HttpUrl address = first;
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      Optional<HttpUrl> proxy = network.proxyFor(address);
      try (HttpGet get = new HttpGet(address, proxy, network, want.timeout())) {
        ClassicHttpResponse response = get.send(headersFor(address));
        if (response.getCode() == 200) {
          receiver.receive(get.bodyOf(response.getEntity(), want.checksum().isPresent()));
          return;
        }
        address = next(address, response);
      } catch (IOException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        } else if (e instanceof Failure explained) {
          throw explained;
        }
        String route = proxy.map(it -> " through " + it).orElse("");
        throw new Failure("cannot fetch " + address + route + ": " + explain(e));
      }
    }
    throw new Failure(first + " redirects more than " + MOST_REDIRECTS + " times; check the url");
  }

  private static HttpUrl next(HttpUrl from, HttpResponse response) throws Failure {
    int status = response.getCode();
    if (!REDIRECTS.contains(status)) {
      String cure =
          switch (status) {
            case 401, 403 -> "check the credentials";
            case 407 -> "check the user and password in the proxy variable";
            default -> status >= 500 ? "try again later" : "check the url";
          };
      throw new Failure(from + " answered with status " + status + "; " + cure);
    }
    HttpUrl to =
        Optional.ofNullable(response.getFirstHeader("Location"))
            .map(Header::getValue)
            .flatMap(from::resolve)
            .orElseThrow(() -> new Failure(from + " redirects to no HTTP address; check the url"));
    if (from.isSecure() && !to.isSecure()) {
      throw new Failure(from + " redirects to " + to + ", which is not encrypted; use another url");
    }
    return to;
  }

  private Map<String, String> headersFor(HttpUrl address) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    address.authorization().ifPresent(it -> headers.put("Authorization", it));
    if (address.sharesOriginWith(first)) {
      first.authorization().ifPresent(it -> headers.putIfAbsent("Authorization", it));
      want.headers().forEach((name, value) -> headers.put(name, value.strip()));
    }
    return headers;
  }

  private static Throwable rootOf(Throwable problem) {
    Throwable cause = problem.getCause();
    return cause == null ? problem : rootOf(cause);
  }

  private String explain(IOException problem) {
    Throwable root = rootOf(problem);
    String said = Objects.requireNonNullElse(root.getMessage(), "the connection broke");
    return switch (problem) {
      case SocketTimeoutException _ ->
          "nothing came for " + want.timeout() + " s; try again, or raise timeout";
      case SSLException _ ->
          "TLS failed ("
              + said
              + "); check the server's certificate, and that this machine trusts its authority";
      case UnknownHostException _ -> "the host name is unknown; check it, and DNS";
      case ConnectException _ -> "no connection could be made; check the address and the network";
      case ConnectionClosedException _, TruncatedChunkException _, NoHttpResponseException _ ->
          "the answer broke off; try again";
      case ClientProtocolException _, MalformedChunkCodingException _ ->
          "the answer is not valid HTTP (" + said + "); check the url";
      default -> said;
    };
  }
}
