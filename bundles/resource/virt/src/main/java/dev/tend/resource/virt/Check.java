package dev.tend.resource.virt;

import static java.util.stream.Collectors.joining;

import dev.tend.api.Failure;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import java.util.List;
import java.util.Optional;

/** One comparison of a domain with its resource. */
final class Check {
  private final Domain domain;
  private final Spec want;
  private final Context context;
  private final Blueprint blueprint;
  private final Route route;

  Check(Domain domain, Spec want, Context context) {
    this.domain = domain;
    this.want = want;
    this.context = context;
    blueprint = new Blueprint(want);
    route = new Route(domain, want, context.log());
  }

  Finding run() throws Failure, InterruptedException {
    Optional<Guest> found = domain.find();
    if (want.isAbsent()) {
      found.ifPresent(route::remove);
      return route.finding();
    }
    return found.isPresent() ? update(found.get()) : create();
  }

  private Finding create() throws Failure, InterruptedException {
    if (want.memory() == 0) {
      return Finding.unknown("there is no such domain; to make it, give its memory");
    } else if (want.isContainer() && want.osinit().isEmpty()) {
      return Finding.unknown("there is no such container; to make it, give its osinit");
    }
    Platform platform = Platform.choose(domain.capabilities(), want.isContainer()).orElse(null);
    if (platform == null) {
      return Finding.unknown(
          "libvirt can run no guests; install the package qemu-system-x86 (with dnf, qemu-kvm)");
    }
    route.show(Diff.of("type", Optional.empty(), platform));
    route.create(
        new Route.Goal(
            blueprint.applyTo(platform.bare(want)),
            !want.transient_(),
            want.power().orElse(want.transient_() ? Power.RUNNING : Power.SHUTOFF)));
    return route.finding();
  }

  private Finding update(Guest found) throws Failure, InterruptedException {
    Route.Goal goal =
        new Route.Goal(
            blueprint.applyTo(found.stored()),
            !want.transient_(),
            want.power().orElse(found.power()));
    if (goal.isAbsent()) {
      // Undefining it now would delete it, which takes state: shutoff.
      return Finding.spared("a domain that is shut off cannot be transient; give it a state");
    }
    Definition live = found.live().orElse(null);
    if (live == null || goal.power() == Power.SHUTOFF || found.power() == Power.CRASHED) {
      route.update(found, goal, false);
      return route.finding();
    }
    Definition wanted = blueprint.applyTo(live);
    List<Part> stuck =
        Part.differing(live, wanted).stream().filter(it -> takesRestart(it, live, wanted)).toList();
    boolean refreshes = want.restartonrefresh() && context.cause() == Cause.REFRESH;
    if (refreshes || (!stuck.isEmpty() && want.restartondiverge() == Spec.Divergence.IFNEEDED)) {
      route.update(found, goal, true);
      boolean onlyRefreshes = route.isEmpty() && stuck.isEmpty();
      route.show(
          Diff.of("restart", Optional.empty(), "for " + (refreshes ? "a refresh" : fields(stuck))));
      return onlyRefreshes ? route.as(Change.Verb.REFRESH).always() : route.finding();
    } else if (!stuck.isEmpty()) {
      objectTo(stuck, live, wanted);
    }
    route.update(found, goal, false);
    if (want.cpus() > 0 && want.plugsCpus()) {
      route.plug(live, want.cpus());
    }
    route.resize(live, wanted.memory());
    return route.finding();
  }

  private boolean takesRestart(Part part, Definition live, Definition wanted) {
    return switch (part) {
      case CPUS -> !want.plugsCpus() || wanted.cpus() > live.maxCpus();
      case MEMORY -> wanted.memory() > live.maxMemory();
      default -> true;
    };
  }

  private void objectTo(List<Part> stuck, Definition live, Definition wanted) throws Failure {
    String changes =
        stuck.stream()
            .map(it ->
                "%s: %s -> %s"
                    .formatted(
                        it.field(),
                        it.shown(live).orElse("nothing"),
                        it.shown(wanted).orElse("nothing")))
            .collect(joining("; "));
    if (want.restartondiverge() == Spec.Divergence.ERROR) {
      throw new Failure(
          "the change takes a restart ("
              + changes
              + "); shut the guest down, or set restartondiverge to ifneeded or ignore");
    }
    route.remark("the change waits for the guest's next start (" + changes + ")");
  }

  private static String fields(List<Part> parts) {
    return parts.stream().map(Part::field).collect(joining(", "));
  }
}
