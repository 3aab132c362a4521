package dev.tend.world.cluster;

import dev.tend.api.Failure;
import dev.tend.api.world.StoreContext;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The options, completed from those that the prefix remembers, and checked.
 *
 * @param serving how this host runs a server, if it may
 * @param active whether it volunteers, steers the membership when it leads, and leaves at the end
 */
record Setup(
    Map<String, String> options,
    List<URI> seeds,
    Security security,
    Optional<Serving> serving,
    boolean active,
    int idealSize) {
  static final String SEEDS = "seeds";
  static final String CLIENT_URLS = "client-urls";
  static final String SERVER_URLS = "server-urls";
  static final String ETCD_BINARY = "etcd-binary";
  static final String FIRST_HOST = "the first host of a cluster is started without --seeds";

  /** What an etcd on this host is started with. */
  record Serving(Path binary, List<URI> clientUrls, List<URI> peerUrls) {}

  /** Makes the user's credentials if they are needed and missing. */
  static Setup of(StoreContext context, Memory memory) throws Failure {
    boolean visitor = context.role() == StoreContext.Role.VISITOR;
    if (visitor && !context.options().containsKey(SEEDS) && !memory.knowsCluster()) {
      throw new Failure(
          "this prefix knows no cluster; give --seeds, or start the first host with: tend run"
              + " --world etcd");
    }
    Map<String, String> options = RememberedFlags.complete(context, memory);
    Security.Mode mode = Security.Mode.of(options);
    List<URI> seeds = mode.accept("--seeds", Urls.split(options.getOrDefault(SEEDS, "")));
    // Whoever has started a cluster from here volunteers, as mgmt's first host does.
    boolean serves =
        !visitor
            && !options.containsKey("no-server")
            && (seeds.isEmpty() || options.containsKey(SERVER_URLS));
    Optional<Serving> serving = serves ? Optional.of(serving(options, mode)) : Optional.empty();
    Optional<Path> credentials =
        Optional.ofNullable(options.get(Security.CREDENTIALS)).map(Path::of);
    if (mode == Security.Mode.USER_CREDENTIALS) {
      List<URI> served = new ArrayList<>();
      serving.ifPresent(own -> served.addAll(own.clientUrls()));
      serving.ifPresent(own -> served.addAll(own.peerUrls()));
      credentials = Optional.of(UserCredentials.provide(served, context.machine()));
    }
    return new Setup(
        options,
        seeds,
        new Security(mode, credentials),
        serving,
        serves && context.role() == StoreContext.Role.RESIDENT && !context.noop(),
        Integer.parseInt(options.getOrDefault("ideal-cluster-size", "5")));
  }

  private static Serving serving(Map<String, String> options, Security.Mode mode) throws Failure {
    List<URI> clients = own(options, CLIENT_URLS, 2379, mode);
    List<URI> peers = own(options, SERVER_URLS, 2380, mode);
    if (!Collections.disjoint(clients, peers)) {
      throw new Failure("--client-urls and --server-urls share a URL; give each a port of its own");
    }
    if (clients.stream().allMatch(Urls::isLoopback) && !peers.stream().allMatch(Urls::isLoopback)) {
      throw new Failure(
          "other hosts could reach --server-urls but not "
              + Urls.join(clients)
              + "; give --client-urls with an address of this host");
    }
    return new Serving(binary(options), clients, peers);
  }

  private static List<URI> own(
      Map<String, String> options, String name, int port, Security.Mode mode) throws Failure {
    List<URI> urls = Urls.split(options.getOrDefault(name, mode.scheme() + "://127.0.0.1:" + port));
    for (URI url : urls) {
      if (Urls.literal(url).filter(InetAddress::isAnyLocalAddress).isPresent()) {
        throw new Failure(
            "--" + name + " " + url + " is also told to other hosts; give an address of this host");
      }
    }
    return mode.accept("--" + name, urls);
  }

  private static Path binary(Map<String, String> options) throws Failure {
    String given = options.get(ETCD_BINARY);
    String otherwise =
        options.containsKey(AdHoc.OPTION)
            ? "leave each host a World of its own with --world local"
            : "join a cluster with --no-server --seeds";
    if (given != null) {
      if (!isProgram(Path.of(given))) {
        throw new Failure("--etcd-binary " + given + " is not a program that can be run");
      }
      return Path.of(given);
    }
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(":", -1))
        .map(folder -> Path.of(folder, "etcd"))
        .filter(path -> path.isAbsolute() && isProgram(path))
        .findFirst()
        .orElseThrow(() ->
            new Failure(
                "there is no etcd on PATH; install it (on Debian: apt-get install etcd-server),"
                    + " give --etcd-binary, or "
                    + otherwise));
  }

  private static boolean isProgram(Path path) {
    return Files.isRegularFile(path) && Files.isExecutable(path);
  }
}
