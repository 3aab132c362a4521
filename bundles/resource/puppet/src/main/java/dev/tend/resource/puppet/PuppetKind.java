package dev.tend.resource.puppet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tend.api.Failure;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.kit.disk.CopySources;
import dev.tend.service.puppet.PuppetJson;
import dev.tend.service.puppet.PuppetReply;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Has Puppet itself check, change and refresh one resource. */
@Component
@Kind("puppet")
public final class PuppetKind implements Resource<PuppetKind.Spec> {
  private static final int MOST_DIFFS = 50;

  /** The fields. */
  @Doc(
      "A resource that Puppet itself checks, changes and refreshes. The Puppet GAPI declares these"
          + " for whatever it cannot translate exactly.")
  public record Spec(
      @Doc("The resource, in JSON as a catalog has it, without relationships.") String resource,
      @Doc("The other resources that it may look at, as JSON under the key resources.")
          @Default("{}")
          String catalog,
      @Doc("Flags for Puppet, each written --name=value.") List<String> settings,
      @Doc("Works as the agent does, in this environment of its server.")
          Optional<String> environment,
      @Doc("Files that it manages. They are watched, and no purge removes them.") List<Path> paths,
      @Doc("Files and folders that it copies. A change waits while one is being written.")
          List<Path> sources,
      @Doc("Seconds between checks.") @Default("30") @Range(min = 1) int interval,
      @Doc("Seconds until a change is repeated that leaves the resource as different as before.")
          @Default("1800")
          @Range(min = 1)
          int rerunAfter) {
    ApplierSession.Setup setup() {
      return new ApplierSession.Setup(settings, environment);
    }
  }

  @Override
  public Finding check(Spec want, Context context) throws IOException, InterruptedException {
    boolean refresh = context.cause() == Cause.REFRESH;
    ApplierSession applier = context.use(want.setup());
    PuppetJson found;
    List<String> keep;
    try {
      found = run(applier, want, PuppetJson.of("noop", true), context);
      keep = PurgeGuard.toKeep(found.list("purged", String.class), context);
      if (!keep.isEmpty()) {
        found = run(applier, want, PuppetJson.of("noop", true, "keep", keep), context);
      }
    } catch (Failure e) {
      // What it needs, such as its provider's program, may come from a change that is held back.
      return Finding.unknown(e.message());
    }
    List<Diff> diffs = diffsIn(found);
    boolean onlyRefresh = diffs.isEmpty();
    if (onlyRefresh && !(refresh && found.flag("refreshable"))) {
      return Finding.inOrder();
    }
    boolean isPoll = context.cause() == Cause.EVENT || context.cause() == Cause.RECHECK;
    if (isPoll && applier.repeating().isTooSoon(want.resource(), diffs)) {
      return Finding.inOrder();
    }
    Disk disk = context.machine().disk();
    for (Path path : want.sources()) {
      try (Entry source = disk.find(path).orElse(null)) {
        Optional<String> writer =
            source == null ? Optional.empty() : CopySources.beingWritten(source, disk);
        if (writer.isPresent()) {
          return Finding.waiting(writer.get());
        }
      }
    }
    PuppetJson options = PuppetJson.of("noop", false, "refresh", refresh, "keep", keep);
    Change change =
        Finding.change(
                onlyRefresh ? Change.Verb.REFRESH : verbOf(diffs.getFirst()),
                diffs,
                () -> change(applier, want, options, context))
            .waitingForPackages();
    return onlyRefresh ? change.always() : change;
  }

  /**
   * A resource that has files is left out of the second look: another program may well have changed
   * one again already, and that is drift.
   */
  private static void change(ApplierSession applier, Spec want, PuppetJson options, Context context)
      throws IOException, InterruptedException {
    var _ = run(applier, want, options, context);
    if (applier.repeating().isEnabled()
        && want.paths().isEmpty()
        && want.interval() < want.rerunAfter()) {
      PuppetJson after =
          run(applier, want, options.with("noop", true).with("refresh", false), context);
      applier
          .repeating()
          .record(want.resource(), diffsIn(after), Duration.ofSeconds(want.rerunAfter()));
    }
  }

  private static PuppetJson run(
      ApplierSession applier, Spec want, PuppetJson options, Context context)
      throws IOException, InterruptedException {
    PuppetJson request = options.with("op", "apply").with("resource", parse(want.resource()));
    PuppetReply reply = applier.request(want.catalog(), request);
    PuppetJson result = reply.result();
    if (result.flag("failed")) {
      throw new Failure(
          reply.log().stream()
              .filter(PuppetReply.LogLine::isError)
              .map(line -> line.text().strip().replace('\n', ' '))
              .findFirst()
              .orElse("Puppet failed, and gave no reason"),
          reply.log().stream().skip(1).map(PuppetReply.LogLine::text).collect(joining("\n")));
    }
    for (PuppetReply.LogLine line : reply.log()) {
      if (line.isWarning() && (!options.flag("noop") || context.cause() == Cause.START)) {
        context.log().warn(line.text());
      } else {
        context.log().debug(line.text());
      }
    }
    return result;
  }

  private static List<Diff> diffsIn(PuppetJson found) {
    List<PuppetJson> events = found.list("events", PuppetJson.class);
    List<Diff> diffs = new ArrayList<>();
    for (PuppetJson event : events.subList(0, Math.min(events.size(), MOST_DIFFS))) {
      diffs.add(Diff.of(event.text("field"), event.text("found"), event.text("wanted")));
    }
    if (events.size() > MOST_DIFFS) {
      diffs.add(Diff.of("more changes", Optional.empty(), events.size() - MOST_DIFFS));
    }
    return diffs;
  }

  private static Change.Verb verbOf(Diff first) {
    boolean isNew = first.field().equals("ensure") && first.found().equals(Optional.of("absent"));
    return isNew ? Change.Verb.CREATE : Change.Verb.UPDATE;
  }

  static PuppetJson parse(String text) throws Failure {
    return PuppetJson.parse(text.getBytes(UTF_8));
  }

  @Override
  public void watch(Spec want, Watches watches) throws IOException, InterruptedException {
    watches.use(want.setup()).repeating().enable();
    watches.every(Duration.ofSeconds(want.interval()));
    for (Path path : want.paths()) {
      watches.path(path);
    }
  }

  @Override
  public List<Provider<?>> providers(Spec want) {
    return List.of(want.setup());
  }

  @Override
  public Uids uids(Spec want) {
    Uids uids = Uids.NONE;
    for (Path path : want.paths()) {
      uids = uids.touches(Uid.path(path));
    }
    try {
      return PurgeGuard.describe(parse(want.resource()), uids);
    } catch (Failure refusedByValidate) {
      return uids;
    }
  }

  @Override
  public void validate(Spec want, Objections objections) {
    try {
      PuppetJson resource = parse(want.resource());
      if (resource.text("type").isEmpty() || resource.text("title").isEmpty()) {
        objections.reject("resource", "the resource needs a type and a title");
      }
    } catch (Failure e) {
      objections.reject("resource", "the resource cannot be read: " + e.message());
    }
    if (!want.settings().stream().allMatch(flag -> flag.matches("(?s)--\\w+=.*"))) {
      objections.reject("settings", "write each setting as --name=value");
    }
  }
}
