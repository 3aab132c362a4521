package dev.tend.engine.session;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.machine.Machine;
import dev.tend.api.world.StoreContext;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.Plan;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.bind.ResourceSecrets;
import dev.tend.engine.execute.PlannedChanges;
import dev.tend.engine.execute.Site;
import dev.tend.engine.load.OpenGapi;
import dev.tend.engine.load.PluginCatalog;
import dev.tend.engine.load.RunGoal;
import dev.tend.engine.log.PluginLog;
import dev.tend.engine.plan.ComputedPlan;
import dev.tend.engine.plan.PlanPreconditions;
import dev.tend.engine.purge.DeclaredUidLog;
import dev.tend.engine.record.LedgerAccess;
import dev.tend.engine.record.PrefixDirectory;
import dev.tend.engine.record.SelfHealingHistory;
import dev.tend.engine.record.UndoRecords;
import dev.tend.engine.removal.RemovalPolicy;
import dev.tend.engine.schedule.CheckResult;
import dev.tend.engine.spi.Ledger;
import dev.tend.engine.world.WorldLink;
import dev.tend.engine.world.sync.ExportExchange;
import dev.tend.engine.world.sync.LazyWorldLink;
import dev.tend.engine.world.sync.WorldEventPump;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** Puts sessions together. */
record SessionFactory(
    PluginCatalog catalog, Machine machine, Ledger.Opener ledgers, WorldLink.Opener worlds) {
  Session open(
      Input input, PrefixDirectory prefix, Settings settings, RunGoal goal, Observer observer) {
    WorldEventPump worldEvents = new WorldEventPump(settings);
    LazyWorldLink world =
        new LazyWorldLink(
            worlds,
            termsOf(
                settings.world(),
                roleOf(settings, goal),
                settings.noop(),
                prefix.path(),
                input.hostname(),
                observer,
                worldEvents));
    LedgerAccess journal = new LedgerAccess(ledgers.open(prefix.path()), goal.plans(), observer);
    PlannedChanges plannedChanges =
        goal.plans() ? new PlannedChanges(settings.showsPrivateContent()) : null;
    UndoRecords undoRecords = new UndoRecords(journal, prefix.path(), settings.noop());
    DeclaredUidLog declared = new DeclaredUidLog(prefix.path(), settings.noop(), observer);
    RemovalPolicy removalPolicy =
        new RemovalPolicy(undoRecords, journal, declared, catalog, settings);
    Site site =
        new Site(machine, prefix, observer, world, undoRecords, removalPolicy, plannedChanges);
    return new Session(input, settings, goal, site, catalog, journal, worldEvents);
  }

  private static StoreContext.Role roleOf(Settings settings, RunGoal goal) {
    if (goal.plans() && goal.saved() == null) {
      return StoreContext.Role.VISITOR;
    }
    return settings.mode() == Settings.Mode.ONCE
        ? StoreContext.Role.ONE_PASS
        : StoreContext.Role.RESIDENT;
  }

  WorldLink.Options termsOf(
      WorldChoice world,
      StoreContext.Role role,
      boolean readOnly,
      Path prefix,
      Optional<String> hostname,
      Observer observer,
      Runnable listener) {
    return new WorldLink.Options(
        world,
        role,
        readOnly,
        LazyWorldLink.folderIn(prefix),
        OpenGapi.givenOrSystemName(hostname),
        machine,
        new PluginLog(observer, "world", ResourceSecrets.NONE),
        listener);
  }

  /** Executes a session that plans. */
  ComputedPlan propose(Session session)
      throws InvalidGraphException, Failure, InterruptedException {
    Map<String, String> facts = new HashMap<>();
    facts.put("the prefix", session.site.prefix.path().toString());
    facts.put("the machine", machineId());
    if (session.settings.world().isLocal()) {
      // Had the prefix joined a cluster first, the same command would have planned in that.
      facts.put(
          "the World that the prefix remembers",
          String.join(" ", LazyWorldLink.sharedWorldsIn(session.site.prefix.path())));
    }
    // Read first, so that a Tend that runs meanwhile can only make the plan seem out of date.
    try (Ledger ledger = ledgers.open(session.site.prefix.path())) {
      // The session has warned of a damaged history already.
      SelfHealingHistory history =
          new SelfHealingHistory(ledger.history(), true, new Observer() {});
      facts.put("the ledger", ledger.stamp() + " " + history.lastEvent());
    }
    Status status = session.execute();
    if (Thread.interrupted() || !session.hasGraph()) {
      throw new InterruptedException();
    }
    List<CheckResult> sightings = session.scheduler.checkResults();
    for (CheckResult result : sightings) {
      String kind = result.outcome().id().kind();
      facts.computeIfAbsent(
          "the version of the kind " + kind, _ -> catalog.plugins.versionOf(kind));
    }
    facts.put("this host's name", session.world.hostname());
    List<Plan.Export> exports =
        ExportExchange.plannedExportChanges(session.site.graph(), session.world);
    facts.put(
        "what this host exports",
        exports.stream().map(one -> one.verb() + " " + one.id()).collect(Collectors.joining("\n")));
    Settings settings = session.settings;
    PlanPreconditions premises =
        new PlanPreconditions(
            session.loader.input(),
            session.site.undoRecords.scope(),
            settings.world(),
            settings.removals(),
            session.activeGraph.graphFiles(),
            facts);
    return new ComputedPlan(
        premises,
        session.site.graph(),
        sightings,
        exports,
        status,
        session.site.removalPolicy.waivedObjection());
  }

  /** A hash, since the id itself is confidential. */
  private static String machineId() {
    try {
      return UUID.nameUUIDFromBytes(Files.readAllBytes(Path.of("/etc/machine-id"))).toString();
    } catch (IOException none) {
      return "";
    }
  }
}
