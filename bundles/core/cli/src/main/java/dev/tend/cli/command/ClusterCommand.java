package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.api.graph.Spelling;
import dev.tend.cli.arguments.CommandLineParser;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.settings.PrefixChoice;
import dev.tend.cli.settings.WorldFlags;
import dev.tend.control.command.ClusterOperations;
import dev.tend.control.output.Console;
import dev.tend.control.socket.ControlClient;
import dev.tend.control.view.JsonViews;
import dev.tend.engine.Observer;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.inner.WorldAdmin;
import dev.tend.host.cluster.Authority;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code cluster}. */
public final class ClusterCommand {
  private static final Map<String, String> USAGES =
      Map.of(
          "init", "init DIR HOST[=ADDRESS,...]...",
          "status", "status",
          "retire", "retire HOST",
          "resize", "resize N",
          "recover", "recover");

  private final CommandInvocation invocation;
  private final ParsedArguments arguments;
  private final Console console;
  private final boolean json;

  public ClusterCommand(CommandInvocation invocation) {
    this.invocation = invocation;
    arguments = invocation.arguments();
    console = invocation.console();
    json = arguments.has(Flag.JSON);
  }

  public static PositionalParamSpec words() {
    return CommandLineParser.words(
        "init|status|retire|resize|recover ...", "What to do, as in the examples.");
  }

  public int run() throws IOException, InterruptedException {
    List<String> words = arguments.positionals();
    check(words);
    Thread main = Thread.currentThread();
    invocation.signals().listen(_ -> main.interrupt());
    if (words.getFirst().equals("init")) {
      init(Path.of(words.get(1)).toAbsolutePath(), words.subList(2, words.size()));
      return 0;
    }
    WorldChoice named = new WorldFlags(arguments).choice();
    if (!arguments.value(Flag.WORLD).orElse("etcd").equals("etcd")) {
      throw new Failure("only the World etcd has a cluster; leave --world out");
    }
    Path prefix = PrefixChoice.named(arguments);
    Optional<ControlClient> running =
        named.isLocal() ? ControlClient.connectIfRunning(prefix) : Optional.empty();
    console.result(running.isPresent() ? ask(running.get(), words) : visit(named, prefix, words));
    return 0;
  }

  private void check(List<String> words) throws Failure {
    if (words.isEmpty()) {
      throw new Failure(
          "cluster takes init, status, retire, resize or recover; see tend cluster --help");
    }
    String verb = words.getFirst();
    String usage = USAGES.get(verb);
    if (usage == null) {
      throw new Failure(
          "there is no command \"cluster "
              + verb
              + "\""
              + Spelling.hint(verb, new TreeSet<>(USAGES.keySet())));
    }
    int wanted = usage.split(" ", -1).length;
    if (words.contains("")
        || words.size() < wanted
        || (words.size() > wanted && !usage.endsWith("..."))) {
      throw new Failure("usage: tend cluster " + usage);
    }
    if (arguments.has(Flag.NOOP) && !verb.equals("status")) {
      throw new Failure("cluster " + verb + " has no --noop");
    }
  }

  private void init(Path folder, List<String> hosts) throws IOException, InterruptedException {
    Map<String, String> issued = new LinkedHashMap<>();
    FeatureServices.of("etcd", Authority.class)
        .issue(folder, hosts)
        .forEach((host, place) -> issued.put(host, place.toString()));
    if (json) {
      console.result(
          JsonViews.of(Map.of("ca", folder.resolve("ca").toString(), "folders", issued)));
    } else {
      console.result("Copy each folder to its host, and name it there with --credentials:");
      issued.values().forEach(place -> console.result("  " + Console.escape(place)));
      console.result(
          "Keep "
              + Console.escape(folder.resolve("ca").toString())
              + " safe and off the hosts: it issues further credentials.");
    }
  }

  private String ask(ControlClient client, List<String> words) throws Failure {
    try (client) {
      invocation.signals().listen(_ -> client.close());
      return client.runShellCommand(
          "cluster:" + words.getFirst(), words.subList(1, words.size()), json);
    }
  }

  private String visit(WorldChoice named, Path prefix, List<String> words)
      throws Failure, InterruptedException {
    WorldChoice world = new WorldChoice("etcd", named.options(), named.hostTtl());
    try (WorldAdmin desk =
        invocation.engine().visit(world, prefix, Optional.empty(), new Observer() {})) {
      ClusterOperations errands = new ClusterOperations(desk);
      return switch (words.getFirst()) {
        case "retire" -> errands.retire(words.get(1), json);
        case "resize" -> errands.resize(words.get(1), json);
        case "recover" -> errands.recover(json);
        default -> errands.status(json);
      };
    }
  }
}
