package dev.tend.cli.settings;

import dev.tend.api.Failure;
import dev.tend.cli.arguments.Command;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.command.CommandInvocation;
import dev.tend.engine.Settings;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.world.WorldLink;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The flags that say how a graph is applied, and for how long. */
public final class RunFlags {
  private static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();

  private RunFlags() {}

  public static Settings settings(CommandInvocation invocation, Path prefix) throws Failure {
    ParsedArguments arguments = invocation.arguments();
    boolean stays = arguments.command() == Command.RUN;
    // An initiator ends itself and its children together, once all have settled.
    boolean led = arguments.has(Flag.REMOTE) || invocation.initiator().isPresent();
    Settings.Mode mode = Settings.Mode.ONCE;
    if (stays) {
      boolean fixed = arguments.has(Flag.NO_WATCH) || arguments.has(Flag.NO_CONFIG_WATCH);
      mode = fixed ? Settings.Mode.REPAIR : Settings.Mode.FOLLOW;
    }
    Settings settings =
        common(invocation, prefix, mode)
            .withFollowsExports(
                (stays || led)
                    && !arguments.has(Flag.NO_WATCH)
                    && !arguments.has(Flag.NO_STREAM_WATCH))
            .withNoop(arguments.has(Flag.NOOP) || arguments.command() == Command.PLAN);
    if (led) {
      return settings.withConvergedTimeout(FOR_EVER);
    }
    Optional<Duration> quiet = convergedTimeout(arguments);
    Optional<Duration> longest = maxRuntime(arguments);
    settings = quiet.isPresent() ? settings.withConvergedTimeout(quiet.get()) : settings;
    return longest.isPresent() ? settings.withMaxRuntime(longest.get()) : settings;
  }

  /** What holds for a plan too. */
  public static Settings common(CommandInvocation invocation, Path prefix, Settings.Mode mode)
      throws Failure {
    ParsedArguments arguments = invocation.arguments();
    WorldChoice world = new WorldFlags(arguments).choiceForGraph(prefix);
    Settings settings =
        Settings.of(prefix, mode)
            .withWorld(world)
            .withRemovals(RemovalFlags.of(arguments))
            .withSemaphore(arguments.number(Flag.SEMA, -1, -1));
    if (invocation.initiator().isEmpty()) {
      return settings;
    }
    Map<String, String> options = new HashMap<>(world.options());
    options.put(WorldLink.TRANSIENT, "true");
    return settings
        .withSource(invocation.initiator().get().graphSource())
        .withWorld(new WorldChoice(world.name(), options, world.hostTtl()));
  }

  /** Below the first, no process ends because it has converged. */
  static Optional<Duration> convergedTimeout(ParsedArguments arguments) throws Failure {
    if (arguments.command() != Command.RUN || arguments.number(Flag.DEPTH, 0, 0) > 0) {
      return Optional.empty();
    }
    int seconds = arguments.number(Flag.CONVERGED_TIMEOUT, -1, -1);
    return seconds < 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(seconds));
  }

  static Optional<Duration> maxRuntime(ParsedArguments arguments) throws Failure {
    int seconds = arguments.number(Flag.MAX_RUNTIME, 0, 0);
    return seconds == 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(seconds));
  }
}
