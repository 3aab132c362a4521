package dev.tend.resource.puppet;

import static java.util.stream.Collectors.joining;

import dev.tend.api.Failure;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.kit.disk.CopySources;
import dev.tend.kit.json.JsonObject;
import dev.tend.service.puppet.PuppetReply;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks one resource by having Puppet apply it under noop, and changes it by a real apply. */
record PuppetCheck(PuppetSpec want, ApplierSession applier, Context context) {
  private static final int MOST_DIFFS = 50;
  private static final String REDACTED = "(secret)";
  private static final JsonObject NOOP = JsonObject.of("noop", true);

  Finding find() throws IOException, InterruptedException {
    JsonObject found;
    List<String> deletable;
    try {
      found = apply(NOOP);
      List<String> purged = found.list("purged", String.class);
      deletable = PurgeGuard.deletable(purged, want.paths(), context);
      PurgeGuard.reportSource(found, context);
      if (deletable.size() < purged.size()) {
        found = apply(NOOP.with("deletable", deletable));
      }
    } catch (Failure e) {
      // What it needs, such as its provider's program, may come from a change that noop skipped.
      return Finding.unknown(e.message());
    }
    List<Diff> diffs = diffsIn(found);
    boolean refresh = context.cause() == Cause.REFRESH;
    boolean isPoll = context.cause() == Cause.EVENT || context.cause() == Cause.RECHECK;
    if ((diffs.isEmpty() && !(refresh && found.flag("refreshable")))
        || (isPoll && applier.repeating().isTooSoon(want.resource(), diffs))) {
      return Finding.inOrder();
    }
    Optional<String> writer = sourceBeingWritten();
    if (writer.isPresent()) {
      return Finding.waiting(writer.get());
    }
    JsonObject options = JsonObject.of("noop", false, "refresh", refresh, "deletable", deletable);
    Change change =
        Finding.change(verbOf(diffs), diffs, () -> change(options)).waitingForPackages();
    return diffs.isEmpty() ? change.always() : change;
  }

  private Optional<String> sourceBeingWritten() throws Failure {
    Disk disk = context.machine().disk();
    for (Path path : want.sources()) {
      try (Entry source = disk.find(path).orElse(null)) {
        Optional<String> writer =
            source == null ? Optional.empty() : CopySources.beingWritten(source, disk);
        if (writer.isPresent()) {
          return writer;
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Afterwards it checks whether the resource still differs. One that has files is exempt: another
   * program may already have changed a file again, and that is drift to repair.
   */
  private void change(JsonObject options) throws IOException, InterruptedException {
    PurgeGuard.reportSource(apply(options), context);
    RepeatingChanges repeating = applier.repeating();
    if (repeating.isEnabled() && want.paths().isEmpty() && want.interval() < want.rerunAfter()) {
      JsonObject after = apply(options.with("noop", true).with("refresh", false));
      repeating.record(want.resource(), diffsIn(after), Duration.ofSeconds(want.rerunAfter()));
    }
  }

  private JsonObject apply(JsonObject options) throws IOException, InterruptedException {
    JsonObject request = options.with("op", "apply").with("resource", want.parseResource());
    PuppetReply reply = applier.request(want.catalog(), request);
    JsonObject result = reply.result();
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

  List<Diff> diffsIn(JsonObject result) {
    List<JsonObject> events = result.list("events", JsonObject.class);
    List<Diff> diffs = new ArrayList<>();
    for (JsonObject event : events.subList(0, Math.min(events.size(), MOST_DIFFS))) {
      String field = event.text("field");
      Diff diff = Diff.of(field, event.text("found"), event.text("wanted"));
      diffs.add(mayQuoteSecret(field) ? Diff.of(field, REDACTED, REDACTED) : diff);
    }
    if (events.size() > MOST_DIFFS) {
      diffs.add(Diff.of("more changes", Optional.empty(), events.size() - MOST_DIFFS));
    }
    return diffs;
  }

  /**
   * Takes a property, or for a generated resource its reference and a property. The sides of {@code
   * content} are checksums, which must not show if a secret went into the content. A generated file
   * may be made from any resource of the catalog, as a concat's is.
   */
  private boolean mayQuoteSecret(String field) {
    String property = field.substring(field.lastIndexOf(' ') + 1);
    if (want.sensitive().containsKey(property) || context.holdsSecret(want.resource())) {
      return true;
    }
    return property.equals("content")
        && (!want.sensitive().isEmpty()
            || (!property.equals(field) && context.holdsSecret(want.catalog())));
  }

  private static Change.Verb verbOf(List<Diff> diffs) {
    if (diffs.isEmpty()) {
      return Change.Verb.REFRESH;
    }
    Diff first = diffs.getFirst();
    boolean isNew = first.field().equals("ensure") && first.found().equals(Optional.of("absent"));
    return isNew ? Change.Verb.CREATE : Change.Verb.UPDATE;
  }
}
