package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.cli.show.Console;
import dev.tend.cli.show.Json;
import dev.tend.cli.show.KindPages;
import dev.tend.cli.show.Overview;
import dev.tend.cli.show.StatusPages;
import dev.tend.engine.inner.InnerControl;
import dev.tend.engine.inner.InnerEngine;
import java.time.Duration;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The commands that ask and steer the run. Gogo points {@code System.out} at the client. */
@Component(
    service = TendCommands.class,
    property = {
      "osgi.command.scope=tend",
      "osgi.command.function=status",
      "osgi.command.function=why",
      "osgi.command.function=check",
      "osgi.command.function=refresh",
      "osgi.command.function=pause",
      "osgi.command.function=resume",
      "osgi.command.function=approve",
      "osgi.command.function=graph",
      "osgi.command.function=kinds"
    })
public final class TendCommands {
  private final InnerEngine engine;
  private final InnerControl control;
  private final Overview.Source overviews;

  @Activate
  public TendCommands(
      @Reference InnerEngine engine,
      @Reference InnerControl control,
      @Reference Overview.Source overviews) {
    this.overviews = overviews;
    this.engine = engine;
    this.control = control;
  }

  public void status(String[] typed) throws Failure, InterruptedException {
    boolean json = asksForJson(new Words(Usage.TEND_STATUS, typed));
    Overview overview = overviews.status();
    System.out.println(json ? Json.ofStatus(overview) : StatusPages.of(overview, true));
  }

  public void why(String[] typed) throws Failure, InterruptedException {
    ResourceId id = new Words(Usage.TEND_WHY, typed).resource();
    System.out.println(StatusPages.of(control.explain(id)));
  }

  public void check(String[] typed) throws Failure, InterruptedException {
    Optional<ResourceId> id = new Words(Usage.TEND_CHECK, typed).optionalResource();
    control.check(id);
    confirm("checking", id);
  }

  public void refresh(String[] typed) throws Failure, InterruptedException {
    ResourceId id = new Words(Usage.TEND_REFRESH, typed).resource();
    control.refresh(id);
    confirm("sent a refresh to", Optional.of(id));
  }

  public void pause(String[] typed) throws Failure, InterruptedException {
    Words words = new Words(Usage.TEND_PAUSE, typed);
    Optional<Duration> time = words.time("--for");
    Optional<ResourceId> id = words.optionalResource();
    control.pause(id, time);
    confirm("paused", id);
  }

  public void resume(String[] typed) throws Failure, InterruptedException {
    Optional<ResourceId> id = new Words(Usage.TEND_RESUME, typed).optionalResource();
    control.resume(id);
    confirm("resumed", id);
  }

  public void approve(String[] typed) throws Failure, InterruptedException {
    new Words(Usage.TEND_APPROVE, typed).nothingElse();
    control.approveRemovals().forEach(id -> confirm("approved the removal of", Optional.of(id)));
  }

  public void graph(String[] typed) throws Failure, InterruptedException {
    boolean json = asksForJson(new Words(Usage.TEND_GRAPH, typed));
    System.out.println(
        json ? Json.ofGraph(control.graph()) : control.graph().dot().stripTrailing());
  }

  public void kinds(String[] typed) throws Failure {
    Optional<String> name = new Words(Usage.TEND_KINDS, typed).optionalWord();
    System.out.println(
        name.isPresent()
            ? KindPages.page(KindPages.find(name.get(), engine.kinds()))
            : KindPages.index(engine.kinds(), engine.metaParameters()));
  }

  private static boolean asksForJson(Words words) throws Failure {
    boolean json = words.has("--json");
    words.nothingElse();
    return json;
  }

  private static void confirm(String what, Optional<ResourceId> id) {
    System.out.println(
        what + " " + Console.plain(id.map(Object::toString).orElse("every resource")));
  }
}
