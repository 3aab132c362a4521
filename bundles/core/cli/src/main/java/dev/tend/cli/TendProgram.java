package dev.tend.cli;

import dev.tend.engine.Engine;
import dev.tend.engine.spi.Ledger;
import dev.tend.host.Deployer;
import dev.tend.launcher.spi.Program;
import dev.tend.launcher.spi.StopSignals;
import java.util.List;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Runs a command with the services of the framework. */
@Component
public final class TendProgram implements Program {
  private final Engine engine;
  private final Deployer deployer;
  private final Ledger.Opener ledgers;

  @Activate
  public TendProgram(
      @Reference Engine engine, @Reference Deployer deployer, @Reference Ledger.Opener ledgers) {
    this.ledgers = ledgers;
    this.engine = engine;
    this.deployer = deployer;
  }

  @Override
  public int run(List<String> words, StopSignals signals) {
    return Dispatch.run(
        words,
        (arguments, console) ->
            arguments
                .command()
                .run(new Invocation(engine, deployer, ledgers, arguments, console, signals)));
  }
}
