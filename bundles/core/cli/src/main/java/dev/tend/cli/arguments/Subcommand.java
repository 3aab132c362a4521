package dev.tend.cli.arguments;

import static dev.tend.cli.arguments.FlagGroups.ALWAYS_ACCEPTED;
import static dev.tend.cli.arguments.FlagGroups.APPLY_GRAPH;
import static dev.tend.cli.arguments.FlagGroups.EXAMINE_GRAPH;
import static dev.tend.cli.arguments.FlagGroups.HOLD_PREFIX;
import static dev.tend.cli.arguments.FlagGroups.JOIN_WORLD;
import static dev.tend.cli.arguments.FlagGroups.OUTPUT;
import static dev.tend.cli.arguments.FlagGroups.REACH_HOSTS;
import static dev.tend.cli.arguments.FlagGroups.REACH_WORLD;
import static dev.tend.cli.arguments.FlagGroups.READ_GRAPH;
import static dev.tend.cli.arguments.FlagGroups.join;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Every command, with its help, its operands and its flags. */
public enum Subcommand {
  RUN(
      "Applies a graph, then stays, repairs drift and follows edits.",
      """
      tend run site.yaml
      tend run site.yaml --noop                  report drift, change nothing
      tend run --yaml site.yaml -t 5             exit after 5 quiet seconds
      tend run --remote a.yaml --remote b.yaml   on other hosts, over SSH
      tend run site.yaml --web 8080 --prometheus
      """),
  APPLY(
      "Applies a graph once, then exits.",
      """
      tend apply site.plan                       do what a saved plan shows
      tend apply site.yaml --destroy             undo it, if it has on_remove: undo
      tend apply site.yaml --var port=8080
      tend apply --remote web.yaml --batch 2 --max-failures 0
      tend apply site.yaml --json --detailed-exitcodes
      """),
  PLAN(
      "Shows what apply would create, update, refresh and remove. Changes nothing.",
      """
      tend plan site.yaml
      tend plan site.yaml --out site.plan        for tend apply site.plan
      tend plan site.yaml --destroy
      tend plan site.yaml --format svg > plan.svg
      """),
  VALIDATE(
      "Reports every error in a graph, without looking at the machine.",
      """
      tend validate site.yaml
      tend validate site.yaml --facts web1.yaml  as another host would see it
      """),
  GRAPH(
      "Prints the compiled graph, with its automatic edges.",
      """
      tend graph site.yaml --format svg > site.svg
      tend graph site.yaml --json
      """),
  STATUS(
      "Shows the state of the running Tend.",
      """
      tend status
      tend status --check --json                 for monitoring
      """),
  WAIT(
      "Waits until the running Tend has applied the graph that is on disk now.",
      """
      tend run site.yaml & tend wait --timeout 60
      """),
  SHELL(
      "Opens the shell of the running Tend.",
      """
      tend shell
      tend shell -c 'tend:pause file[/etc/motd] --for 30m'
      tend shell -c 'gapi:switch yaml next.yaml'
      """),
  LEDGER(
      "Shows what Tend has changed here, and gives back what it overwrote.",
      """
      tend ledger list
      tend ledger show 'file[/etc/motd]'
      tend ledger show 'file[/etc/motd]' --content last --out motd.old
      tend ledger forget 'file[/etc/motd]'       it will not be undone
      """),
  WORLD(
      "Reads and writes the strings that hosts share.",
      """
      tend world set release 1.4
      tend world set release 1.5 --if 1.4        only if nobody has changed it
      tend world get release
      tend world ls --json
      """),
  CLUSTER(
      "Issues a cluster's credentials, shows its members, and changes them.",
      """
      tend cluster init pki web1=10.0.0.1 web2=10.0.0.2
      tend cluster status --json
      tend cluster retire web2                   forget a host that is gone, and its exports
      tend cluster resize 3                      how many hosts run a server
      tend cluster recover                       after lost quorum, go on from this host
      """),
  KINDS(
      "Describes the installed kinds of resource.",
      """
      tend kinds
      tend kinds file
      tend kinds --schema > tend.schema.json
      """),
  SCAFFOLD(
      "Writes a plugin project that builds and passes its tests.",
      """
      tend scaffold resource note ./note         a kind named note
      tend scaffold gapi links ./links           a GAPI named links
      """);

  /** The words of a command that are not flags. */
  record Operands(int max, String label, String help) {
    /** Any number of words, which the command checks itself. */
    Operands(String label, String help) {
      this(Integer.MAX_VALUE, label, help);
    }
  }

  final String summary;
  final String examples;

  Subcommand(String summary, String examples) {
    this.summary = summary;
    this.examples = examples;
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Optional<Subcommand> named(String word) {
    for (Subcommand command : values()) {
      if (command.word().equals(word) || (command == RUN && word.equals("r"))) {
        return Optional.of(command);
      }
    }
    return Optional.empty();
  }

  boolean readsGraph() {
    return flags().contains(Flag.GAPI);
  }

  Operands operands() {
    return switch (this) {
      case RUN, APPLY, PLAN, VALIDATE, GRAPH ->
          new Operands(1, "[GRAPH]", "A .yaml, .yml, .json or .pp file.");
      case STATUS, WAIT, SHELL -> new Operands(0, "", "");
      case KINDS -> new Operands(1, "[KIND]", "The kind to describe.");
      case LEDGER ->
          new Operands(
              "list|show|forget [RESOURCE]", "What to do. A resource is written kind[name].");
      case WORLD ->
          new Operands(
              "get|set|rm|ls [KEY] [VALUE]",
              "What to do. Put -- before a key or value that starts with a dash.");
      case CLUSTER ->
          new Operands("init|status|retire|resize|recover ...", "What to do, as in the examples.");
      case SCAFFOLD ->
          new Operands(
              "resource|gapi NAME DIR",
              "The sort of plugin, its name, and a folder that is new or empty.");
    };
  }

  /** Tend's own flags for this command, in the order of its help. */
  private List<Flag> flags() {
    return switch (this) {
      case RUN ->
          join(
              READ_GRAPH,
              HOLD_PREFIX,
              List.of(
                  Flag.NO_WATCH,
                  Flag.NO_CONFIG_WATCH,
                  Flag.NO_STREAM_WATCH,
                  Flag.CONVERGED_TIMEOUT),
              APPLY_GRAPH,
              JOIN_WORLD,
              REACH_HOSTS,
              List.of(Flag.PROMETHEUS, Flag.PROMETHEUS_LISTEN, Flag.WEB),
              OUTPUT);
      case APPLY ->
          join(
              READ_GRAPH,
              HOLD_PREFIX,
              List.of(Flag.APPROVE_REMOVALS, Flag.DESTROY),
              APPLY_GRAPH,
              JOIN_WORLD,
              REACH_HOSTS,
              List.of(Flag.INSTALL),
              OUTPUT);
      case PLAN ->
          join(
              READ_GRAPH,
              List.of(
                  Flag.PREFIX,
                  Flag.SEMA,
                  Flag.ADOPT,
                  Flag.MAX_REMOVALS,
                  Flag.DESTROY,
                  Flag.DETAILED_EXITCODES),
              JOIN_WORLD,
              REACH_HOSTS,
              List.of(Flag.FORMAT, Flag.OUT, Flag.SHOW_DIFF),
              OUTPUT);
      case VALIDATE -> join(EXAMINE_GRAPH, OUTPUT);
      case GRAPH -> join(EXAMINE_GRAPH, List.of(Flag.FORMAT), OUTPUT);
      case STATUS -> List.of(Flag.PREFIX, Flag.CHECK, Flag.JSON);
      case WAIT -> List.of(Flag.PREFIX, Flag.TIMEOUT, Flag.JSON);
      case SHELL -> List.of(Flag.PREFIX, Flag.COMMAND);
      case LEDGER -> List.of(Flag.PREFIX, Flag.OUT, Flag.CONTENT, Flag.JSON);
      case WORLD ->
          join(
              List.of(Flag.PREFIX),
              REACH_WORLD,
              List.of(Flag.HOST, Flag.IF, Flag.IF_MISSING, Flag.STDIN, Flag.JSON));
      case CLUSTER -> join(List.of(Flag.PREFIX), REACH_WORLD, List.of(Flag.JSON));
      case KINDS -> List.of(Flag.DEPLOY_DIR, Flag.SCHEMA, Flag.JSON);
      case SCAFFOLD -> List.of(Flag.JSON);
    };
  }

  /** The flags that the help and the completion show. */
  List<FlagSyntax> listedFlags(List<FlagSyntax> gapiFlags) {
    return syntaxOf(join(flags(), List.of(Flag.HELP)), gapiFlags).stream()
        .filter(flag -> !flag.help().isEmpty())
        .toList();
  }

  List<FlagSyntax> acceptedFlags(List<FlagSyntax> gapiFlags) {
    return syntaxOf(join(flags(), ALWAYS_ACCEPTED), gapiFlags);
  }

  private List<FlagSyntax> syntaxOf(List<Flag> own, List<FlagSyntax> gapiFlags) {
    List<FlagSyntax> all = new ArrayList<>(readsGraph() ? gapiFlags : List.of());
    for (Flag flag : own) {
      all.add(flag.syntax());
    }
    return all;
  }
}
