package dev.tend.itests.harness;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The {@code etcd} on PATH, on free ports of loopback, as someone other than Tend would run it. It
 * keeps its ports and its data when it is started again. Hold it in an {@code @AutoClose} field.
 */
public final class EtcdServer implements AutoCloseable {
  /** Below the kernel's range for outgoing connections, so that a port stays free. */
  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(10_000, 20_000));

  private final TestSite site = new TestSite();
  private final int port = freePort();
  private final URI peerUrl = URI.create("http://127.0.0.1:" + freePort());

  private Process process;

  /** One that no other test of this process is given. */
  public static synchronized int freePort() {
    while (true) {
      try (ServerSocket socket =
          new ServerSocket(NEXT_PORT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (IOException _) {
        // It is taken.
      }
    }
  }

  /** The first of two in a row, as etcd's ports for clients and peers customarily are. */
  public static synchronized int freePortPair() {
    int first = freePort();
    return freePort() == first + 1 ? first : freePortPair();
  }

  /** The {@code etcd} on PATH as an option of {@link TestHost#boot}, since no image has one. */
  public static String boundIntoTestHost() {
    try (TestSite machine = new TestSite()) {
      return "--bind-ro=" + machine.shell("readlink -f \"$(command -v etcd)\"") + ":/usr/bin/etcd";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + port);
  }

  /** Starts it, and waits until it serves. */
  public EtcdServer start() throws IOException {
    launch();
    awaitServing();
    return this;
  }

  private void launch() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            "etcd",
            "--name=lone",
            "--data-dir=" + site.path("data"),
            "--listen-client-urls=" + url(),
            "--advertise-client-urls=" + url(),
            "--listen-peer-urls=" + peerUrl,
            "--initial-advertise-peer-urls=" + peerUrl,
            "--initial-cluster=lone=" + peerUrl,
            // It waits for an election even when it is alone.
            "--heartbeat-interval=20",
            "--election-timeout=100");
    builder.environment().keySet().removeIf(name -> name.startsWith("ETCD"));
    process = builder.redirectErrorStream(true).redirectOutput(site.path("log").toFile()).start();
  }

  private void awaitServing() {
    await()
        .untilAsserted(() -> {
          String log = Files.readString(site.path("log"));
          if (!process.isAlive()) {
            throw new IllegalStateException("etcd ended:\n" + log);
          }
          assertThat(log).containsPattern("serving (insecure )?client (requests|traffic)");
        });
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  public long revision() throws IOException {
    return post("maintenance/status", "{}").at("/header/revision").asLong();
  }

  /** Forgets all history. */
  public void compact() throws IOException {
    var _ = post("kv/compaction", "{\"revision\": %d, \"physical\": true}".formatted(revision()));
  }

  private JsonNode post(String path, String json) throws IOException {
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      HttpRequest request =
          HttpRequest.newBuilder(url().resolve("/v3/" + path))
              .timeout(Polling.TIMEOUT)
              .POST(HttpRequest.BodyPublishers.ofString(json))
              .build();
      HttpResponse<String> answer =
          client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
      assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
      return JsonMapper.shared().readTree(answer.body());
    }
  }

  @Override
  public void close() throws IOException {
    if (process != null) {
      kill();
    }
    site.close();
  }
}
