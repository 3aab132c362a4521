package dev.tend.service.remote.fleet;

import dev.tend.api.Failure;
import dev.tend.cli.fleet.Rollout;
import dev.tend.cli.show.Console;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.world.WorldLink;
import dev.tend.host.cluster.Authority;
import dev.tend.parts.disk.Trees;
import dev.tend.service.remote.cargo.Manifest;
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

/** The initiator's World, and how children get into it. */
public final class Door implements AutoCloseable {
  private static final String SEEDS = "seeds";
  private static final String CLIENT_URLS = "client-urls";
  private static final String SERVER_URLS = "server-urls";
  private static final String CREDENTIALS = "credentials";

  /**
   * In the prefix while a run holds it, for a plan to find the door: its URL, and any credentials.
   */
  private static final String SIGN = "tunnel";

  private final Rollout.Initiator initiator;
  private final Map<String, String> options;
  private final List<Path> leftovers = new ArrayList<>();

  private Door(Rollout.Initiator initiator) {
    this.initiator = initiator;
    options = new HashMap<>(initiator.world().options());
  }

  public static Door open(Rollout.Initiator initiator, Authority authority, Console console)
      throws IOException, InterruptedException {
    Door door = new Door(initiator);
    if (!door.isTunnelled()) {
      return door;
    }
    if (initiator.shared() && !door.options.containsKey(SEEDS)) {
      door.followSign();
    } else if (!door.options.containsKey(SEEDS) && !door.options.containsKey(CREDENTIALS)) {
      door.prepareServer(authority);
    }
    if (door.credentials().isEmpty()) {
      console.warn(
          "with http:// URLs, any user of a remote host can write to the World; leave them out");
    }
    return door;
  }

  boolean isTunnelled() {
    return initiator.world().name().equals("etcd");
  }

  private void followSign() throws IOException {
    Path sign = initiator.prefix().resolve(SIGN);
    List<String> lines = Files.exists(sign) ? Files.readAllLines(sign) : List.of();
    if (lines.isEmpty()) {
      throw new Failure(
          "a Tend without remote hosts holds " + initiator.prefix() + "; give another --prefix");
    }
    options.put(SEEDS, lines.getFirst());
    options.put(WorldLink.TRANSIENT, "true");
    lines.stream().skip(1).forEach(folder -> options.put(CREDENTIALS, folder));
  }

  private void prepareServer(Authority authority) throws IOException, InterruptedException {
    boolean plain =
        Stream.of(CLIENT_URLS, SERVER_URLS)
            .anyMatch(key -> options.getOrDefault(key, "").startsWith("http:"));
    if (!plain || !options.containsKey(SERVER_URLS)) {
      options.put("ad-hoc", "true");
    }
    InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
    try (ServerSocket one = new ServerSocket(0, 1, loopback);
        ServerSocket other = new ServerSocket(0, 1, loopback)) {
      String start = (plain ? "http" : "https") + "://127.0.0.1:";
      options.putIfAbsent(CLIENT_URLS, start + one.getLocalPort());
      options.putIfAbsent(SERVER_URLS, start + other.getLocalPort());
    }
    if (!plain) {
      Path folder = Files.createTempDirectory("tend-credentials-");
      leftovers.add(folder);
      String addresses =
          Stream.concat(urls(CLIENT_URLS), urls(SERVER_URLS))
              .map(url -> url.getHost().replaceAll("[\\[\\]]", ""))
              .collect(Collectors.joining(","));
      authority
          .issue(folder, List.of("run=" + addresses))
          .values()
          .forEach(it -> options.put(CREDENTIALS, it.toString()));
    }
  }

  private Stream<URI> urls(String key) {
    return Stream.of(options.getOrDefault(key, "").split(",", -1))
        .filter(url -> !url.isEmpty())
        .map(URI::create);
  }

  WorldChoice world() {
    return new WorldChoice(initiator.world().name(), options, initiator.world().hostTtl());
  }

  /** Where tunnels lead. A host that joins a cluster may have no server of its own. */
  Optional<URI> server() {
    return Stream.of(
            urls(SEEDS), urls(CLIENT_URLS), Stream.of(URI.create("https://127.0.0.1:2379")))
        .flatMap(urls -> urls)
        .findFirst()
        .filter(_ -> isTunnelled());
  }

  Optional<Path> credentials() {
    return Optional.ofNullable(options.get(CREDENTIALS)).filter(_ -> isTunnelled()).map(Path::of);
  }

  /** For a child with this working folder, whose tunnel begins at that port. */
  List<String> flags(String work, int port) {
    if (credentials().isEmpty()) {
      return List.of("--no-server", "--seeds=http://127.0.0.1:" + port);
    }
    return List.of(
        "--no-server",
        "--seeds=https://127.0.0.1:" + port,
        "--credentials=" + work + "/" + Manifest.CREDENTIALS);
  }

  /** The caller holds the prefix. */
  void putUpSign() throws IOException {
    if (isTunnelled() && !initiator.shared()) {
      List<String> lines =
          Stream.concat(server().stream(), credentials().stream()).map(Object::toString).toList();
      leftovers.add(Files.write(initiator.prefix().resolve(SIGN), lines));
    }
  }

  @Override
  public void close() throws IOException {
    for (Path leftover : leftovers) {
      Trees.delete(leftover);
    }
  }
}
