package dev.tend.cli;

import dev.tend.cli.command.ClientCommands;
import dev.tend.launcher.spi.Program;
import dev.tend.launcher.spi.StopSignals;
import java.util.List;

/** The commands that only talk to a running Tend. The launcher runs this without Felix. */
public final class ClientProgram implements Program {
  @Override
  public int run(List<String> words, StopSignals signals) {
    return CommandDispatcher.run(
        words, (arguments, console) -> new ClientCommands(arguments, console, signals).run());
  }
}
