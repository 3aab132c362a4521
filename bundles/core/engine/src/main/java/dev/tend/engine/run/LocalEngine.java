package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.machine.Machine;
import dev.tend.engine.Engine;
import dev.tend.engine.Input;
import dev.tend.engine.KindReference;
import dev.tend.engine.Ledger;
import dev.tend.engine.Observer;
import dev.tend.engine.Outline;
import dev.tend.engine.Plugins;
import dev.tend.engine.Run;
import dev.tend.engine.Settings;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.Meta;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Purpose;
import java.util.List;

/** The engine of this process, made from plain objects. */
public final class LocalEngine implements Engine {
  private final Catalog catalog;
  private final Machine machine;
  private final Ledger.Opener ledgers;

  public LocalEngine(Plugins plugins, Machine machine, Ledger.Opener ledgers) {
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
    try (Feed feed = new Feed(input, catalog, machine, observer, false, true)) {
      feed.open();
      var _ = feed.awaitSignal();
      CompiledGraph graph = feed.compile(feed.read(Purpose.VALIDATE), Purpose.VALIDATE);
      graph.notes().forEach(note -> observer.log(Observer.Level.WARN, "", note.toString()));
      return graph;
    }
  }

  @Override
  public Run prepare(Input input, Settings settings, Observer observer) throws Failure {
    Prefix prefix = Prefix.take(settings.prefix());
    Journal journal = new Journal(ledgers.open(prefix.path()), observer);
    Site site = new Site(machine, prefix, observer, new Loop());
    return new Session(input, settings, site, catalog, journal);
  }
}
