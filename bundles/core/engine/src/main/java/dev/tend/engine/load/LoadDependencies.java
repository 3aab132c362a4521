package dev.tend.engine.load;

import dev.tend.engine.Settings;
import dev.tend.engine.execute.ProviderPool;
import dev.tend.engine.log.OneTimeWarnings;
import dev.tend.engine.record.LedgerAccess;
import dev.tend.engine.record.UndoRecords;
import dev.tend.engine.removal.RemovalPolicy;
import dev.tend.engine.world.sync.LazyWorldLink;

/** The parts of a run that loading needs, as constructor arguments. */
public record LoadDependencies(
    Settings settings,
    RunGoal goal,
    PluginCatalog catalog,
    LazyWorldLink world,
    LedgerAccess ledger,
    UndoRecords undoRecords,
    RemovalPolicy removalPolicy,
    ProviderPool providers,
    OneTimeWarnings warnings) {}
