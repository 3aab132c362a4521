package dev.tend.cli;

import dev.tend.cli.fleet.Remoting;
import dev.tend.cli.fleet.Tether;
import dev.tend.cli.show.Console;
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
    if (words.isEmpty() || !words.getFirst().equals(Remoting.CHILD)) {
      return Dispatch.run(words, performer(signals, Optional.empty()));
    }
    try {
      Tether tether =
          Services.of("remote", Remoting.class)
              .tether(
                  words.subList(1, words.size()),
                  () -> signals.deliver(StopSignals.Sort.INTERRUPT));
      return tether.end(
          Dispatch.run(
              tether.words(), performer(signals, Optional.of(tether)), Console.into(tether)));
    } catch (IOException | InterruptedException e) {
      Console.ofThisProcess().error("tend: " + e.getMessage());
      return 1;
    }
  }

  private Dispatch.Performer performer(StopSignals signals, Optional<Tether> tether) {
    return (arguments, console) ->
        arguments
            .command()
            .run(new Invocation(engine, deployer, ledgers, arguments, console, signals, tether));
  }
}
