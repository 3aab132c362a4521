package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.control.output.PlainText;
import dev.tend.control.view.JsonViews;
import dev.tend.control.view.KindReferenceText;
import dev.tend.control.view.RunOverview;
import dev.tend.control.view.StatusText;
import dev.tend.engine.internal.InternalControl;
import dev.tend.engine.internal.InternalEngine;
import dev.tend.kit.json.JsonWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.apache.felix.service.command.annotations.GogoCommand;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The commands that query and control the run. Gogo points {@code System.out} at the client. */
@Component(service = RunCommands.class)
@GogoCommand(
    scope = "tend",
    function = {
      "status", "why", "check", "refresh", "pause", "resume", "approve", "graph", "kinds", "locks",
      "unlock"
    })
public final class RunCommands {
  private final InternalEngine engine;
  private final InternalControl control;
  private final RunOverview.Source overviews;

  @Activate
  public RunCommands(
      @Reference InternalEngine engine,
      @Reference InternalControl control,
      @Reference RunOverview.Source overviews) {
    this.overviews = overviews;
    this.engine = engine;
    this.control = control;
  }

  public void status(String[] typed) throws Failure, InterruptedException {
    boolean json = new CommandArguments(CommandUsage.TEND_STATUS, typed).onlyJsonFlag();
    RunOverview overview = overviews.status();
    System.out.println(json ? JsonViews.ofStatus(overview) : StatusText.of(overview, true));
  }

  public void why(String[] typed) throws Failure, InterruptedException {
    ResourceId id = new CommandArguments(CommandUsage.TEND_WHY, typed).resource();
    System.out.println(StatusText.of(control.explain(id)));
  }

  public void check(String[] typed) throws Failure, InterruptedException {
    Optional<ResourceId> id =
        new CommandArguments(CommandUsage.TEND_CHECK, typed).optionalResource();
    control.check(id);
    confirm("checking", id);
  }

  public void refresh(String[] typed) throws Failure, InterruptedException {
    ResourceId id = new CommandArguments(CommandUsage.TEND_REFRESH, typed).resource();
    control.refresh(id);
    confirm("sent a refresh to", Optional.of(id));
  }

  public void pause(String[] typed) throws Failure, InterruptedException {
    CommandArguments words = new CommandArguments(CommandUsage.TEND_PAUSE, typed);
    Optional<Duration> time = words.takeDuration("--for");
    Optional<ResourceId> id = words.optionalResource();
    control.pause(id, time);
    confirm("paused", id);
  }

  public void resume(String[] typed) throws Failure, InterruptedException {
    Optional<ResourceId> id =
        new CommandArguments(CommandUsage.TEND_RESUME, typed).optionalResource();
    control.resume(id);
    confirm("resumed", id);
  }

  public void approve(String[] typed) throws Failure, InterruptedException {
    new CommandArguments(CommandUsage.TEND_APPROVE, typed).requireEnd();
    control.approveRemovals().forEach(id -> confirm("approved the removal of", Optional.of(id)));
  }

  public void graph(String[] typed) throws Failure, InterruptedException {
    boolean json = new CommandArguments(CommandUsage.TEND_GRAPH, typed).onlyJsonFlag();
    System.out.println(
        json ? JsonViews.ofGraph(control.graph()) : control.graph().dot().stripTrailing());
  }

  public void kinds(String[] typed) throws Failure {
    Optional<String> name = new CommandArguments(CommandUsage.TEND_KINDS, typed).optionalWord();
    System.out.println(
        name.isPresent()
            ? KindReferenceText.page(KindReferenceText.find(name.get(), engine.kinds()))
            : KindReferenceText.index(engine.kinds(), engine.metaParameters()));
  }

  private static void confirm(String what, Optional<ResourceId> id) {
    System.out.println(
        what + " " + PlainText.escape(id.map(Object::toString).orElse("every resource")));
  }

  public void locks(String[] typed) throws Failure, InterruptedException {
    boolean json = new CommandArguments(CommandUsage.TEND_LOCKS, typed).onlyJsonFlag();
    SortedMap<String, List<String>> locks = control.world().locks();
    if (json) {
      System.out.println(JsonWriter.toText(Map.of("locks", locks)));
    } else if (locks.isEmpty()) {
      System.out.println("no lock is held");
    } else {
      locks.forEach((name, hosts) -> printHosts(name + ": held by ", hosts));
    }
  }

  public void unlock(String[] typed) throws Failure, InterruptedException {
    if (typed.length < 1 || typed.length > 2) {
      throw CommandUsage.TEND_UNLOCK.usageError("name a lock, and perhaps one of its holders");
    }
    // A graph writes the size after the name.
    boolean isName = control.world().locks().containsKey(typed[0]);
    String name = isName ? typed[0] : typed[0].replaceFirst(":[0-9]+$", "");
    Optional<String> host = typed.length > 1 ? Optional.of(typed[1]) : Optional.empty();
    List<String> holders = control.world().unlock(name, host);
    if (holders.isEmpty()) {
      String who = host.map(it -> it + " does not hold").orElse("no host holds");
      throw new Failure(who + " the lock \"" + name + "\"; tend:locks lists those that are held");
    }
    printHosts(name + ": taken from ", holders);
  }

  private static void printHosts(String head, List<String> hosts) {
    System.out.println(PlainText.escape(head + String.join(", ", hosts)));
  }
}
