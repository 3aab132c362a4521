package dev.tend.engine.session;

import dev.tend.engine.load.PluginCatalog;
import dev.tend.engine.spi.Ledger;
import dev.tend.engine.world.WorldLink;

/** What all the runs of one engine share. */
record EngineServices(PluginCatalog catalog, Ledger.Opener ledgers, WorldLink.Opener worlds) {}
