package dev.tend.engine.run;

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
import dev.tend.engine.bind.Secrets;
import dev.tend.engine.plan.Premises;
import dev.tend.engine.plan.Proposal;
import dev.tend.engine.schedule.Sighting;
import dev.tend.engine.spi.Ledger;
import dev.tend.engine.world.WorldLink;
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
record Sessions(Catalog catalog, Machine machine, Ledger.Opener ledgers, WorldLink.Opener worlds) {
  Session open(Input input, Prefix prefix, Settings settings, Course course, Observer observer) {
    Courier courier = new Courier(settings);
    WorldAccess world =
        new WorldAccess(
            worlds,
            termsOf(
                settings.world(),
                roleOf(settings, course),
                settings.noop(),
                prefix.path(),
                input.hostname(),
                observer,
                courier));
    Journal journal = new Journal(ledgers.open(prefix.path()), course.plans(), observer);
    Foresight foresight = course.plans() ? new Foresight(settings.showsPrivateContent()) : null;
    Books books = new Books(journal, prefix.path(), settings.noop());
    Sweeper sweeper = new Sweeper(books, journal, catalog, settings);
    Site site = new Site(machine, prefix, observer, world, books, sweeper, foresight);
    return new Session(input, settings, course, site, catalog, journal, courier);
  }

  private static StoreContext.Role roleOf(Settings settings, Course course) {
    if (course.plans() && course.saved() == null) {
      return StoreContext.Role.VISITOR;
    }
    return settings.mode() == Settings.Mode.ONCE
        ? StoreContext.Role.ONE_PASS
        : StoreContext.Role.RESIDENT;
  }

  WorldLink.Terms termsOf(
      WorldChoice world,
      StoreContext.Role role,
      boolean readOnly,
      Path prefix,
      Optional<String> hostname,
      Observer observer,
      Runnable listener) {
    return new WorldLink.Terms(
        world,
        role,
        readOnly,
        WorldAccess.folderIn(prefix),
        Feed.givenOrSystemName(hostname),
        machine,
        new ObservedLog(observer, "world", Secrets.NONE),
        listener);
  }

  /** Executes a session that plans. */
  Proposal propose(Session session) throws InvalidGraphException, Failure, InterruptedException {
    Map<String, String> facts = new HashMap<>();
    facts.put("the prefix", session.site.prefix.path().toString());
    facts.put("the machine", machineId());
    if (session.settings.world().isLocal()) {
      // Had the prefix joined a cluster first, the same command would have planned in that.
      facts.put(
          "the World that the prefix remembers",
          String.join(" ", WorldAccess.sharedWorldsIn(session.site.prefix.path())));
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
    List<Sighting> sightings = session.scheduler.sightings();
    for (Sighting sighting : sightings) {
      String kind = sighting.outcome().id().kind();
      facts.computeIfAbsent(
          "the version of the kind " + kind, _ -> catalog.plugins.versionOf(kind));
    }
    facts.put("this host's name", session.world.hostname());
    List<Plan.Export> exports = Exchange.exportsOf(session.site.graph(), session.world);
    facts.put(
        "what this host exports",
        exports.stream().map(one -> one.verb() + " " + one.id()).collect(Collectors.joining("\n")));
    Settings settings = session.settings;
    Premises premises =
        new Premises(
            session.loader.input(),
            session.site.books.scope(),
            settings.world(),
            settings.removals(),
            session.inForce.graphFiles(),
            facts);
    return new Proposal(
        premises,
        session.site.graph(),
        sightings,
        exports,
        status,
        session.site.sweeper.waivedObjection());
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
