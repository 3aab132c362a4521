package dev.tend.service.remote.initiator;

import dev.tend.api.Failure;
import dev.tend.control.spi.RolloutRequest;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.world.WorldLink;
import dev.tend.host.cluster.CredentialIssuer;
import dev.tend.kit.disk.FileTrees;
import dev.tend.service.remote.ssh.SshConnection;
import dev.tend.service.remote.ssh.SshException;
import dev.tend.service.remote.transfer.FileManifest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets up the initiator's World, and the endpoint to which each host's SSH tunnel leads. */
public final class WorldTunnel implements AutoCloseable {
  private static final String SEEDS = "seeds";
  private static final String CLIENT_URLS = "client-urls";
  private static final String SERVER_URLS = "server-urls";
  private static final String CREDENTIALS = "credentials";

  /** Holds the URL and credentials of the endpoint in the prefix, for a plan beside the run. */
  private static final String ENDPOINT_FILE = "tunnel";

  private final RolloutRequest.Initiator initiator;
  private final Map<String, String> options;
  private final List<Path> temporaryPaths = new ArrayList<>();
  private @Nullable Endpoint endpoint;

  /** The server or relay that remote hosts reach, and the folder of their credentials. */
  private record Endpoint(URI url, Path credentials) {}

  public WorldTunnel(RolloutRequest.Initiator initiator, CredentialIssuer issuer)
      throws IOException, InterruptedException {
    this.initiator = initiator;
    options = new HashMap<>(initiator.world().options());
    if (isTunnelled() && initiator.shared() && !options.containsKey(SEEDS)) {
      readEndpointFile();
    } else if (isTunnelled()) {
      prepare(issuer);
    }
  }

  private boolean isTunnelled() {
    return initiator.world().name().equals("etcd");
  }

  private void readEndpointFile() throws IOException {
    Path file = initiator.prefix().resolve(ENDPOINT_FILE);
    List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
    if (lines.size() != 2) {
      throw new Failure(
          "a Tend without remote hosts holds " + initiator.prefix() + "; give another --prefix");
    }
    options.put(SEEDS, lines.getFirst());
    options.put(CREDENTIALS, lines.getLast());
    options.put(WorldLink.TRANSIENT, "true");
    endpoint = new Endpoint(URI.create(lines.getFirst()), Path.of(lines.getLast()));
  }

  /**
   * Hosts get only credentials that are made for this run. Either a server is started with those,
   * or a relay takes them and speaks to the cluster with the initiator's own.
   */
  private void prepare(CredentialIssuer issuer) throws IOException, InterruptedException {
    boolean joins = options.containsKey(SEEDS) || options.containsKey(CREDENTIALS);
    boolean http = urls(CLIENT_URLS, SERVER_URLS).anyMatch(url -> url.getScheme().equals("http"));
    if (!joins && !(http && options.containsKey(SERVER_URLS))) {
      options.put(WorldLink.AD_HOC, "true");
      if (initiator.hasGraph()) {
        options.put("own-graph", "true");
      }
    }
    List<Integer> ports = freePorts(3);
    if (!joins) {
      String start = (http ? "http" : "https") + "://127.0.0.1:";
      options.putIfAbsent(CLIENT_URLS, start + ports.get(0));
      options.putIfAbsent(SERVER_URLS, start + ports.get(1));
    }
    if (joins || http) {
      Path credentials = issue(issuer, "127.0.0.1");
      options.put("relay-port", ports.get(2).toString());
      options.put("relay-credentials", credentials.toString());
      endpoint = new Endpoint(URI.create("https://127.0.0.1:" + ports.get(2)), credentials);
    } else {
      String addresses =
          urls(CLIENT_URLS, SERVER_URLS)
              .map(url -> url.getHost().replaceAll("[\\[\\]]", ""))
              .collect(Collectors.joining(","));
      Path credentials = issue(issuer, addresses);
      options.put(CREDENTIALS, credentials.toString());
      endpoint = new Endpoint(urls(CLIENT_URLS).findFirst().orElseThrow(), credentials);
    }
  }

  /** Each stays bound until all are known, so that no two are the same. */
  private static List<Integer> freePorts(int count) throws IOException {
    if (count == 0) {
      return new ArrayList<>();
    }
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      List<Integer> ports = freePorts(count - 1);
      ports.add(socket.getLocalPort());
      return ports;
    }
  }

  private Path issue(CredentialIssuer issuer, String addresses)
      throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("tend-credentials-");
    temporaryPaths.add(folder);
    return issuer.issue(folder, List.of("run=" + addresses)).values().iterator().next();
  }

  private Stream<URI> urls(String... keys) {
    return Stream.of(keys)
        .flatMap(key -> Stream.of(options.getOrDefault(key, "").split(",", -1)))
        .filter(url -> !url.isEmpty())
        .map(URI::create);
  }

  WorldChoice world() {
    return new WorldChoice(initiator.world().name(), options, initiator.world().hostTtl());
  }

  /** The URL to which the tunnels lead, if hosts share the World. */
  Optional<URI> server() {
    return Optional.ofNullable(endpoint).map(Endpoint::url);
  }

  /** The folder with the credentials that each host is sent. */
  Optional<Path> credentials() {
    return Optional.ofNullable(endpoint).map(Endpoint::credentials);
  }

  /** The flags that choose the World of a child with this working folder. */
  List<String> childFlags(String work, SshConnection connection)
      throws SshException, InterruptedException {
    if (!isTunnelled()) {
      return List.of("--world=" + initiator.world().name());
    }
    return List.of(
        "--no-server",
        "--seeds=https://127.0.0.1:" + connection.tunnelPort(),
        "--credentials=" + work + "/" + FileManifest.CREDENTIALS);
  }

  /** The caller must have locked the prefix. */
  void writeEndpointFile() throws IOException {
    if (endpoint != null && !initiator.shared()) {
      List<String> lines = List.of(endpoint.url().toString(), endpoint.credentials().toString());
      temporaryPaths.add(Files.write(initiator.prefix().resolve(ENDPOINT_FILE), lines));
    }
  }

  @Override
  public void close() throws IOException {
    for (Path leftover : temporaryPaths) {
      FileTrees.delete(leftover);
    }
  }
}
