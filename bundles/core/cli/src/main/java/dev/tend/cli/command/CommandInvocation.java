package dev.tend.cli.command;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.control.output.Console;
import dev.tend.control.spi.InitiatorLink;
import dev.tend.engine.inner.InnerEngine;
import dev.tend.engine.spi.Ledger;
import dev.tend.host.PluginDeployer;
import dev.tend.launcher.spi.StopSignals;
import java.io.IOException;
import java.util.Optional;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;

/**
 * One command line, with the services that its command needs.
 *
 * @param initiator present if this process is an initiator's child
 */
public record CommandInvocation(
    InnerEngine engine,
    PluginDeployer deployer,
    Ledger.Opener ledgers,
    ParsedArguments arguments,
    Console console,
    StopSignals signals,
    Optional<InitiatorLink> initiator) {

  public static String version() {
    Bundle bundle = FrameworkUtil.getBundle(CommandInvocation.class);
    return bundle == null ? "tend" : "tend " + bundle.getVersion();
  }

  /** Returns the exit status. */
  public int run() throws IOException, InvalidGraphException, InterruptedException {
    return switch (arguments.command()) {
      case RUN, APPLY -> new ApplyCommand(this).run();
      case PLAN -> PlanCommand.run(this);
      case VALIDATE -> GraphCommands.validate(this);
      case GRAPH -> GraphCommands.print(this);
      case STATUS, WAIT, SHELL -> new ClientCommands(arguments, console, signals).run();
      case LEDGER -> new LedgerCommand(this).run();
      case WORLD -> WorldCommand.run(this);
      case CLUSTER -> new ClusterCommand(this).run();
      case KINDS -> KindsCommand.run(this);
      case SCAFFOLD -> ScaffoldCommand.run(this);
    };
  }

  DeployedPlugins deployedPlugins() {
    return new DeployedPlugins(deployer, arguments, console);
  }

  /** From now on, a signal to stop interrupts the calling thread. */
  void interruptOnSignal() {
    Thread caller = Thread.currentThread();
    signals.listen(_ -> caller.interrupt());
  }
}
