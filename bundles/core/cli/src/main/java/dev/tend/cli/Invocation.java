package dev.tend.cli;

import dev.tend.cli.fleet.Tether;
import dev.tend.cli.show.Console;
import dev.tend.engine.inner.InnerEngine;
import dev.tend.engine.spi.Ledger;
import dev.tend.host.Deployer;
import dev.tend.launcher.spi.StopSignals;
import java.util.Optional;

/**
 * What a command works with.
 *
 * @param tether present if this process is an initiator's child
 */
record Invocation(
    InnerEngine engine,
    Deployer deployer,
    Ledger.Opener ledgers,
    Arguments arguments,
    Console console,
    StopSignals signals,
    Optional<Tether> tether) {}
