package dev.tend.service.remote.transfer;

import dev.tend.api.machine.Machine;
import dev.tend.api.travel.Portable;
import dev.tend.engine.inner.InnerEngine;
import dev.tend.host.Deployer;
import java.nio.file.Path;

/** What the initiator's shippers share. */
public record TransferServices(
    Portable gapi,
    InnerEngine engine,
    Machine machine,
    Deployer deployer,
    Path deployFolder,
    DigestCache digests) {}
