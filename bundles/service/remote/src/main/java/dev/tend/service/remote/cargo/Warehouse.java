package dev.tend.service.remote.cargo;

import dev.tend.api.machine.Machine;
import dev.tend.api.travel.Portable;
import dev.tend.engine.inner.InnerEngine;
import dev.tend.host.Deployer;
import java.nio.file.Path;

/** What the initiator's shippers share. */
public record Warehouse(
    Portable gapi,
    InnerEngine engine,
    Machine machine,
    Deployer deployer,
    Path deployFolder,
    Digests digests) {}
