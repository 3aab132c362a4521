package dev.tend.service.remote.transfer;

import dev.tend.api.machine.Machine;
import dev.tend.api.travel.Portable;
import dev.tend.engine.inner.InnerEngine;
import dev.tend.host.PluginDeployer;
import java.nio.file.Path;

/** The services and the cache with which the initiator builds every host's manifest. */
public record TransferServices(
    Portable gapi,
    InnerEngine engine,
    Machine machine,
    PluginDeployer deployer,
    Path deployFolder,
    DigestCache digests) {}
