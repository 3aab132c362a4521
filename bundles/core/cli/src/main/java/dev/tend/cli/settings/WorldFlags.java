package dev.tend.cli.settings;

import dev.tend.api.Failure;
import dev.tend.cli.arguments.CommandFlags;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.arguments.Subcommand;
import dev.tend.control.command.ClusterOperations;
import dev.tend.engine.Input;
import dev.tend.engine.WorldChoice;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The flags that choose a World, and what they hand to its store. */
public record WorldFlags(ParsedArguments arguments) {
  private static final String ETCD = "etcd";
  private static final int MIN_TTL = 2;

  public WorldChoice choice() throws Failure {
    // An installed service has no tunnel to this World, so the variables of etcd are ignored.
    Map<String, String> options = arguments.has(Flag.INSTALL) ? new HashMap<>() : clusterOptions();
    boolean servesOnly = arguments.command() == Subcommand.RUN && !GraphFlags.namesGraph(arguments);
    boolean shares = arguments.has(Flag.REMOTE) && !arguments.has(Flag.INSTALL);
    String implied = servesOnly || shares || !options.isEmpty() ? ETCD : WorldChoice.LOCAL.name();
    String name = arguments.value(Flag.WORLD).orElse(implied);
    if (name.isBlank()) {
      throw new Failure("--world is empty; give local or etcd, or leave the flag out");
    }
    if (name.equals(WorldChoice.LOCAL.name())) {
      // The flag outranks the environment, so only what was typed can contradict it.
      for (Flag flag : CommandFlags.ETCD) {
        if (arguments.has(flag)) {
          throw new Failure(
              "--world local and " + flag.longName() + " exclude each other; drop one");
        }
      }
      options.clear();
    }
    if (options.containsKey(key(Flag.NO_SERVER)) && !options.containsKey(key(Flag.SEEDS))) {
      throw new Failure("--no-server needs --seeds, the client URLs of the cluster to use");
    }
    if (arguments.has(Flag.VERBOSE)) {
      options.put(key(Flag.VERBOSE), "true");
    }
    int usual = (int) WorldChoice.LOCAL.hostTtl().toSeconds();
    int ttl = arguments.number(Flag.HOST_TTL, usual, MIN_TTL);
    return new WorldChoice(name, options, Duration.ofSeconds(ttl));
  }

  /** For {@code tend world}. With no flag, it is the cluster that the prefix remembers, if any. */
  public WorldChoice choiceForClient(Path prefix) throws Failure {
    WorldChoice named = choice();
    return named.isLocal() && !arguments.has(Flag.WORLD) && new RememberedCluster(prefix).exists()
        ? new WorldChoice(ETCD, named.options(), named.hostTtl())
        : named;
  }

  /**
   * The World in which a graph is applied or planned. In another World than before, the graph would
   * find no exports and would delete what it has collected, so only a flag changes the World.
   */
  WorldChoice choiceForGraph(Path prefix) throws Failure {
    WorldChoice named = choice();
    boolean unnamed = named.isLocal() && !arguments.has(Flag.WORLD);
    if (GraphFlags.savedPlan(arguments).isPresent() || !(unnamed || named.name().equals(ETCD))) {
      return named;
    }
    RememberedCluster remembered = new RememberedCluster(prefix);
    Map<String, String> options = new HashMap<>(named.options());
    if (arguments.has(Flag.REMOTE)) {
      boolean joins =
          Stream.of(Flag.SEEDS, Flag.CREDENTIALS, Flag.SERVER_URLS)
              .anyMatch(flag -> options.containsKey(key(flag)));
      if (GraphFlags.namesGraph(arguments) && !joins && remembered.exists()) {
        throw new Failure(
            "the prefix "
                + prefix
                + " is in a cluster, but with --remote its own graph would be applied in another"
                + " World; apply that graph by itself, or give the cluster's flags");
      }
    } else if (unnamed && remembered.exists()) {
      options.put("remembered", "true");
      remembered.hostname().ifPresent(name -> options.put(key(Flag.HOSTNAME), name));
      unnamed = false;
    } else if (unnamed && remembered.hasSharedWithRemoteHosts()) {
      throw new Failure(
          "the graph of the prefix "
              + prefix
              + " has shared a World with remote hosts; give --remote again, or --world local to"
              + " go without what they export");
    }
    if (unnamed) {
      return named;
    }
    arguments.value(Flag.HOSTNAME).ifPresent(name -> options.put(key(Flag.HOSTNAME), name));
    return new WorldChoice(ETCD, options, named.hostTtl());
  }

  /** A host keeps the name that it was given in the cluster that its prefix remembers. */
  public static Input withHostnameIn(WorldChoice world, Input input) {
    String name = world.options().get(key(Flag.HOSTNAME));
    return name == null ? input : new Input(input.gapi(), input.arguments(), Optional.of(name));
  }

  private Map<String, String> clusterOptions() throws Failure {
    Map<String, String> options = new HashMap<>();
    for (Flag flag : List.of(Flag.SEEDS, Flag.CLIENT_URLS, Flag.SERVER_URLS)) {
      if (arguments.value(flag).isPresent()) {
        options.put(key(flag), urls(flag));
      }
    }
    for (Flag flag : List.of(Flag.NO_SERVER, Flag.ALLOW_PLAINTEXT)) {
      if (arguments.has(flag)) {
        options.put(key(flag), "true");
      }
    }
    for (Flag flag : List.of(Flag.CREDENTIALS, Flag.ETCD_BINARY)) {
      Optional<Path> path = arguments.path(flag);
      if (path.isPresent()) {
        options.put(key(flag), path.get().toAbsolutePath().toString());
      }
    }
    // mgmt spells "the default" as -1.
    if (!arguments.value(Flag.IDEAL_CLUSTER_SIZE).orElse("-1").equals("-1")) {
      int size = arguments.number(Flag.IDEAL_CLUSTER_SIZE, 0, 1);
      if (size > ClusterOperations.MAX_SIZE) {
        String source = arguments.source(Flag.IDEAL_CLUSTER_SIZE);
        throw new Failure(source + " must be at most " + ClusterOperations.MAX_SIZE);
      }
      options.put(key(Flag.IDEAL_CLUSTER_SIZE), Integer.toString(size));
    }
    return options;
  }

  private String urls(Flag flag) throws Failure {
    Set<String> urls = new LinkedHashSet<>();
    for (String list : arguments.allValues(flag)) {
      for (String word : list.split("[,;\\s]+", -1)) {
        if (!word.isEmpty()) {
          urls.add(url(flag, word));
        }
      }
    }
    if (urls.isEmpty()) {
      throw new Failure(arguments.source(flag) + " is empty; give a URL, or leave it out");
    }
    return String.join(",", urls);
  }

  private String url(Flag flag, String word) throws Failure {
    if (word.contains("@")) {
      throw new Failure(arguments.source(flag) + " takes no user or password; use --credentials");
    }
    try {
      URI url = new URI(word);
      String plain = url.getScheme() + "://" + url.getHost() + ":" + url.getPort();
      String lower = plain.toLowerCase(Locale.ROOT);
      if ((word.equals(plain) || word.equals(plain + "/"))
          && (lower.startsWith("http://") || lower.startsWith("https://"))
          && url.getPort() > 0
          && url.getPort() <= 0xFFFF) {
        return lower;
      }
    } catch (URISyntaxException _) {
      // Reported below, like a URL that lacks a part.
    }
    throw new Failure(
        "%s takes URLs with a scheme, a host and a port, such as https://10.0.0.1:%d, not \"%s\""
            .formatted(arguments.source(flag), flag == Flag.SERVER_URLS ? 2380 : 2379, word));
  }

  private static String key(Flag flag) {
    return flag.longName().substring(2);
  }
}
