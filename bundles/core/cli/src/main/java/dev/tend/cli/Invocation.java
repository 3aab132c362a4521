package dev.tend.cli;

import dev.tend.cli.show.Console;
import dev.tend.engine.Engine;
import dev.tend.host.Deployer;
import dev.tend.launcher.spi.StopSignals;

/** What a command works with. */
record Invocation(
    Engine engine, Deployer deployer, Arguments arguments, Console console, StopSignals signals) {}
