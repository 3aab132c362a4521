package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.Subscription;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.settings.PrefixChoice;
import dev.tend.control.output.Console;
import dev.tend.host.Deployer;
import java.io.IOException;
import java.nio.file.Path;

/** Loads the plugins that the flags point at. */
final class DeployedPlugins {
  private DeployedPlugins() {}

  /** For a command that does not hold the prefix. */
  static void read(CommandInvocation invocation) throws IOException, InterruptedException {
    open(invocation, PrefixChoice.named(invocation.arguments()), Deployer.Use.READ).close();
  }

  static Subscription open(CommandInvocation invocation, Path prefix, Deployer.Use use)
      throws Failure, InterruptedException {
    ParsedArguments arguments = invocation.arguments();
    boolean verbose = arguments.has(Flag.VERBOSE);
    Log log = new Lines(invocation.console(), verbose, verbose || use == Deployer.Use.FOLLOW);
    return invocation.deployer().open(arguments.path(Flag.DEPLOY_DIR), prefix, use, log);
  }

  private record Lines(Console console, boolean debugs, boolean informs) implements Log {
    @Override
    public void debug(String message) {
      if (debugs) {
        console.log(message);
      }
    }

    @Override
    public void info(String message) {
      if (informs) {
        console.log(message);
      }
    }

    @Override
    public void warn(String message) {
      console.warn(message);
    }
  }
}
