package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.machine.Machine;
import dev.tend.api.world.StoreContext;
import dev.tend.engine.Engine;
import dev.tend.engine.Input;
import dev.tend.engine.KindReference;
import dev.tend.engine.Ledger;
import dev.tend.engine.Observer;
import dev.tend.engine.Outline;
import dev.tend.engine.Plugins;
import dev.tend.engine.Run;
import dev.tend.engine.Settings;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.WorldDesk;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.Meta;
import dev.tend.engine.bind.Secrets;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Offers;
import dev.tend.engine.compile.Purpose;
import dev.tend.engine.world.WorldLink;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The engine of this process, made from plain objects. */
public final class LocalEngine implements Engine {
  private final Catalog catalog;
  private final Machine machine;
  private final Ledger.Opener ledgers;
  private final WorldLink.Opener worlds;

  public LocalEngine(
      Plugins plugins, Machine machine, Ledger.Opener ledgers, WorldLink.Opener worlds) {
    this.worlds = worlds;
    catalog = new Catalog(plugins);
    this.machine = machine;
    this.ledgers = ledgers;
  }

  @Override
  public List<KindReference> kinds() {
    return catalog.names().stream()
        .flatMap(name -> catalog.find(name).stream())
        .map(InstalledKind::reference)
        .toList();
  }

  @Override
  public List<String> gapis() {
    return catalog.plugins.gapiNames().stream().sorted().toList();
  }

  @Override
  public List<KindReference.Field> metaParameters() {
    return Meta.reference();
  }

  @Override
  public Outline compile(Input input, Observer observer)
      throws InvalidGraphException, InterruptedException {
    WorldView nowhere = new WorldView(Feed.givenOrSystemName(input.hostname()));
    try (Feed feed = new Feed(input, catalog, machine, nowhere, observer, false, true)) {
      feed.open();
      var _ = feed.awaitSignal();
      Graph source = feed.read(Purpose.VALIDATE);
      CompiledGraph graph =
          feed.compile(source, Offers.none(feed.hostnameOf(source)), Purpose.VALIDATE);
      graph.notes().forEach(note -> observer.log(Observer.Level.WARN, "", note.toString()));
      return graph;
    }
  }

  @Override
  public Run prepare(Input input, Settings settings, Observer observer) throws Failure {
    Prefix prefix = Prefix.take(settings.prefix());
    Courier courier = new Courier(settings);
    WorldAccess world =
        new WorldAccess(
            worlds,
            new WorldLink.Terms(
                settings.world(),
                settings.mode() == Settings.Mode.ONCE
                    ? StoreContext.Role.ONE_PASS
                    : StoreContext.Role.RESIDENT,
                settings.noop(),
                WorldAccess.folderIn(prefix.path()),
                Feed.givenOrSystemName(input.hostname()),
                machine,
                logOfWorld(observer),
                courier));

    Journal journal = new Journal(ledgers.open(prefix.path()), observer);
    Site site = new Site(machine, prefix, observer, new Loop(), world);
    return new Session(input, settings, site, catalog, journal, courier);
  }

  @Override
  public WorldDesk visit(
      WorldChoice world, Path prefix, Optional<String> hostname, Observer observer) throws Failure {
    String name = Feed.givenOrSystemName(hostname);
    WorldLink link =
        worlds.open(
            new WorldLink.Terms(
                world,
                StoreContext.Role.VISITOR,
                false,
                WorldAccess.folderIn(prefix),
                name,
                machine,
                logOfWorld(observer),
                () -> {}));
    link.join(name);
    return link.desk();
  }

  private static Log logOfWorld(Observer observer) {
    return new ObservedLog(observer, "world", Secrets.NONE);
  }
}
