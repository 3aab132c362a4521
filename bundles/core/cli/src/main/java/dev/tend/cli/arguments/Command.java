package dev.tend.cli.arguments;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.cli.command.ApplyCommand;
import dev.tend.cli.command.ClientCommands;
import dev.tend.cli.command.ClusterCommand;
import dev.tend.cli.command.CommandInvocation;
import dev.tend.cli.command.GraphCommands;
import dev.tend.cli.command.KindsCommand;
import dev.tend.cli.command.LedgerCommand;
import dev.tend.cli.command.PlanCommand;
import dev.tend.cli.command.ScaffoldCommand;
import dev.tend.cli.command.WorldCommand;
import dev.tend.cli.settings.RemoteFlags;
import dev.tend.cli.settings.WorldFlags;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Every command, with its help and its flags. */
public enum Command {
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

  final String summary;
  final String examples;

  Command(String summary, String examples) {
    this.summary = summary;
    this.examples = examples;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Optional<Command> named(String word) {
    for (Command command : values()) {
      if (command.word().equals(word) || (command == RUN && word.equals("r"))) {
        return Optional.of(command);
      }
    }
    return Optional.empty();
  }

  /** Whether it only talks to a running Tend. */
  boolean isClient() {
    return this == STATUS || this == WAIT || this == SHELL;
  }

  /** Whether help lists the flag. Every command accepts the common ones, even to no effect. */
  boolean advertises(Flag flag) {
    if (this == WORLD || this == LEDGER) {
      return !Set.of(Flag.DEPLOY_DIR, Flag.HOSTNAME, Flag.NOOP, Flag.VERBOSE).contains(flag);
    }
    if (this == SCAFFOLD) {
      return flag == Flag.JSON;
    }
    if (this == CLUSTER) {
      return flag == Flag.PREFIX || flag == Flag.JSON || WorldFlags.TO_VISIT.contains(flag);
    }
    if (isClient()) {
      return switch (flag) {
        case DEPLOY_DIR, HOSTNAME, NOOP, VERBOSE -> false;
        case JSON -> this != SHELL;
        default -> true;
      };
    }
    return switch (flag) {
      case PREFIX -> this == RUN || this == APPLY || this == PLAN;
      case NOOP -> this == RUN || this == APPLY;
      case HOSTNAME, VERBOSE -> this != KINDS;
      default -> !flag.help.isEmpty();
    };
  }

  Set<Flag> flags() {
    Set<Flag> flags =
        EnumSet.of(Flag.PREFIX, Flag.DEPLOY_DIR, Flag.HOSTNAME, Flag.NOOP, Flag.JSON, Flag.VERBOSE);
    if (this == SCAFFOLD) {
      return flags;
    }
    if (isClient()) {
      flags.add(this == STATUS ? Flag.CHECK : this == WAIT ? Flag.TIMEOUT : Flag.COMMAND);
      return flags;
    }
    if (this == WORLD) {
      flags.addAll(WorldFlags.TO_VISIT);
      flags.addAll(EnumSet.range(Flag.HOST, Flag.STDIN));
      return flags;
    }
    if (this == CLUSTER) {
      flags.addAll(WorldFlags.TO_VISIT);
      return flags;
    }
    if (this == LEDGER) {
      flags.addAll(Set.of(Flag.CONTENT, Flag.OUT));
      return flags;
    }
    if (this == KINDS) {
      flags.add(Flag.SCHEMA);
      return flags;
    }
    flags.addAll(EnumSet.range(Flag.YAML, Flag.VARS_FILE));
    flags.add(Flag.LOG_FORMAT);
    if (this == RUN || this == APPLY || this == PLAN) {
      flags.add(Flag.HERE);
      flags.addAll(RemoteFlags.ALL);
    }
    if (this == RUN || this == APPLY) {
      flags.addAll(EnumSet.range(Flag.PREFIX, this == RUN ? Flag.MAX_REMOVALS : Flag.DESTROY));
      flags.addAll(EnumSet.range(Flag.MAX_RUNTIME, Flag.DETAILED_EXITCODES));
      flags.addAll(WorldFlags.ALL);
    } else if (this == PLAN) {
      flags.addAll(EnumSet.range(Flag.SEMA, Flag.MAX_REMOVALS));
      flags.addAll(EnumSet.range(Flag.FORMAT, Flag.SHOW_DIFF));
      flags.addAll(Set.of(Flag.DESTROY, Flag.DETAILED_EXITCODES));
      flags.addAll(WorldFlags.ALL);
    } else {
      flags.add(Flag.FACTS);
    }
    if (this == RUN) {
      flags.addAll(EnumSet.range(Flag.NO_WATCH, Flag.CONVERGED_TIMEOUT));
      flags.addAll(EnumSet.range(Flag.PROMETHEUS, Flag.WEB));
    } else if (this == APPLY) {
      flags.add(Flag.INSTALL);
    } else if (this == GRAPH) {
      flags.add(Flag.FORMAT);
    }
    return flags;
  }

  /** Returns the exit status. */
  public int run(CommandInvocation invocation)
      throws IOException, InvalidGraphException, InterruptedException {
    return switch (this) {
      case RUN, APPLY -> new ApplyCommand(invocation).run();
      case PLAN -> new PlanCommand(invocation).run();
      case LEDGER -> new LedgerCommand(invocation).run();
      case VALIDATE -> new GraphCommands(invocation).validate();
      case GRAPH -> new GraphCommands(invocation).print();
      case STATUS, WAIT, SHELL ->
          new ClientCommands(invocation.arguments(), invocation.console(), invocation.signals())
              .run();
      case WORLD -> new WorldCommand(invocation).run();
      case CLUSTER -> new ClusterCommand(invocation).run();
      case KINDS -> new KindsCommand(invocation).run();
      case SCAFFOLD -> new ScaffoldCommand(invocation).run();
    };
  }
}
