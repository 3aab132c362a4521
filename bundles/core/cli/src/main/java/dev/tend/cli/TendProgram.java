package dev.tend.cli;

import dev.tend.cli.command.CommandInvocation;
import dev.tend.cli.command.FeatureServices;
import dev.tend.control.output.Console;
import dev.tend.control.spi.InitiatorLink;
import dev.tend.control.spi.RemoteService;
import dev.tend.engine.inner.InnerEngine;
import dev.tend.engine.spi.Ledger;
import dev.tend.host.Deployer;
import dev.tend.launcher.spi.Program;
import dev.tend.launcher.spi.StopSignals;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Runs a command with the services of the framework. */
@Component
public final class TendProgram implements Program {
  private final InnerEngine engine;
  private final Deployer deployer;
  private final Ledger.Opener ledgers;

  @Activate
  public TendProgram(
      @Reference InnerEngine engine,
      @Reference Deployer deployer,
      @Reference Ledger.Opener ledgers) {
    this.ledgers = ledgers;
    this.engine = engine;
    this.deployer = deployer;
  }

  @Override
  public int run(List<String> words, StopSignals signals) {
    if (words.isEmpty() || !words.getFirst().equals(RemoteService.CHILD_COMMAND)) {
      return CommandDispatcher.run(words, performer(signals, Optional.empty()));
    }
    try {
      InitiatorLink initiator =
          FeatureServices.of("remote", RemoteService.class)
              .connectToInitiator(
                  words.subList(1, words.size()),
                  () -> signals.deliver(StopSignals.Type.INTERRUPT));
      return initiator.end(
          CommandDispatcher.run(
              initiator.commandLine(),
              performer(signals, Optional.of(initiator)),
              Console.into(initiator)));
    } catch (IOException | InterruptedException e) {
      Console.ofThisProcess().error("tend: " + e.getMessage());
      return 1;
    }
  }

  private CommandDispatcher.CommandRunner performer(
      StopSignals signals, Optional<InitiatorLink> tether) {
    return (arguments, console) ->
        arguments
            .command()
            .run(
                new CommandInvocation(
                    engine, deployer, ledgers, arguments, console, signals, tether));
  }
}
