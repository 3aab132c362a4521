package dev.tend.cli;

import dev.tend.cli.show.Console;
import dev.tend.engine.Engine;
import dev.tend.engine.spi.Ledger;
import dev.tend.host.Deployer;
import dev.tend.launcher.spi.StopSignals;

/** What a command works with. */
record Invocation(
    Engine engine,
    Deployer deployer,
    Ledger.Opener ledgers,
    Arguments arguments,
    Console console,
    StopSignals signals) {}
