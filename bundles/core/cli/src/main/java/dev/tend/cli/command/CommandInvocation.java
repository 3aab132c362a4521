package dev.tend.cli.command;

import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.control.output.Console;
import dev.tend.control.spi.InitiatorLink;
import dev.tend.engine.inner.InnerEngine;
import dev.tend.engine.spi.Ledger;
import dev.tend.host.Deployer;
import dev.tend.launcher.spi.StopSignals;
import java.util.Optional;

/**
 * What a command works with.
 *
 * @param initiator present if this process is an initiator's child
 */
public record CommandInvocation(
    InnerEngine engine,
    Deployer deployer,
    Ledger.Opener ledgers,
    ParsedArguments arguments,
    Console console,
    StopSignals signals,
    Optional<InitiatorLink> initiator) {}
