package dev.tend.resource.virt;

import static java.util.stream.Collectors.joining;

import dev.tend.api.Failure;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.resource.virt.DomainChangeBuilder.Goal;
import dev.tend.resource.virt.DomainClient.FoundDomain;
import java.util.List;
import java.util.Optional;

/** Compares a domain with its resource's fields, and decides whether it needs a restart. */
final class DomainCheck {
  private final DomainClient domain;
  private final VirtSpec want;
  private final Context context;
  private final DefinitionEditor editor;
  private final DomainChangeBuilder builder;

  DomainCheck(DomainClient domain, VirtSpec want, Context context) {
    this.domain = domain;
    this.want = want;
    this.context = context;
    editor = new DefinitionEditor(want);
    builder = new DomainChangeBuilder(domain, want, context.log());
  }

  Finding compare(Optional<FoundDomain> found) throws Failure, InterruptedException {
    if (want.isAbsent()) {
      found.ifPresent(builder::remove);
      return builder.finding();
    }
    return found.isPresent() ? update(found.get()) : create();
  }

  private Finding create() throws Failure, InterruptedException {
    if (want.memory() == 0) {
      return Finding.unknown("there is no such domain; to make it, give its memory");
    } else if (want.isContainer() && want.osinit().isEmpty()) {
      return Finding.unknown("there is no such container; to make it, give its osinit");
    }
    DomainType type = DomainType.choose(domain.capabilities(), want.isContainer()).orElse(null);
    if (type == null) {
      return Finding.unknown(
          "libvirt can run no guests; install the package qemu-system-x86 (with dnf, qemu-kvm)");
    }
    builder.addDiff(Diff.of("type", Optional.empty(), type));
    PowerState power =
        want.power().orElse(want.transient_() ? PowerState.RUNNING : PowerState.SHUTOFF);
    builder.create(
        new Goal(editor.applyTo(type.minimalDefinition(want)), !want.transient_(), power));
    return builder.finding();
  }

  private Finding update(FoundDomain found) throws Failure, InterruptedException {
    PowerState power = want.power().orElse(found.power());
    Goal goal = new Goal(editor.applyTo(found.stored()), !want.transient_(), power);
    if (goal.isAbsent()) {
      // Undefining it now would delete it, and only an explicit state: shutoff may do that.
      return Finding.spared("a domain that is shut off cannot be transient; give it a state");
    }
    DomainDefinition live = found.live().orElse(null);
    if (live == null || goal.power() == PowerState.SHUTOFF || found.power() == PowerState.CRASHED) {
      builder.update(found, goal, false);
      return builder.finding();
    }
    DomainDefinition wanted = editor.applyTo(live);
    List<DomainProperty> needRestart =
        DomainProperty.differing(live, wanted).stream()
            .filter(it -> takesRestart(it, live, wanted))
            .toList();
    boolean refreshes = want.restartonrefresh() && context.cause() == Cause.REFRESH;
    if (refreshes
        || (!needRestart.isEmpty() && want.restartondiverge() == VirtSpec.Divergence.IFNEEDED)) {
      builder.update(found, goal, true);
      boolean onlyRefreshes = builder.isEmpty() && needRestart.isEmpty();
      String fields = needRestart.stream().map(DomainProperty::field).collect(joining(", "));
      builder.addDiff(
          Diff.of("restart", Optional.empty(), "for " + (refreshes ? "a refresh" : fields)));
      return onlyRefreshes ? builder.build(Change.Verb.REFRESH).always() : builder.finding();
    } else if (!needRestart.isEmpty()) {
      refuseOrDefer(needRestart, live, wanted);
    }
    builder.update(found, goal, false);
    if (want.cpus() > 0 && want.plugsCpus()) {
      builder.plugCpus(live, want.cpus());
    }
    builder.resizeMemory(live, wanted.memory());
    return builder.finding();
  }

  private boolean takesRestart(
      DomainProperty property, DomainDefinition live, DomainDefinition wanted) {
    return switch (property) {
      case CPUS -> !want.plugsCpus() || wanted.cpus() > live.maxCpus();
      case MEMORY -> wanted.memory() > live.maxMemory();
      default -> true;
    };
  }

  private void refuseOrDefer(
      List<DomainProperty> needRestart, DomainDefinition live, DomainDefinition wanted)
      throws Failure {
    String changes =
        needRestart.stream()
            .map(it -> DomainChangeBuilder.describe(it.diff(live, wanted)))
            .collect(joining("; "));
    if (want.restartondiverge() == VirtSpec.Divergence.ERROR) {
      String cure = "shut the guest down, or set restartondiverge to ifneeded or ignore";
      throw new Failure("the change takes a restart (" + changes + "); " + cure);
    }
    builder.addWarning("the change waits for the guest's next start (" + changes + ")");
  }
}
