package dev.tend.resource.virt;

import static java.util.stream.Collectors.joining;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.resource.virt.DomainClient.FoundDomain;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Collects the libvirt calls that bring a domain to a goal, with their diffs and undo state. */
final class DomainChangeBuilder {
  /** The ledger's keys besides the properties' names. This one holds a UUID, or {@link #NONE}. */
  static final String DOMAIN = "domain";

  static final String NONE = "none";
  static final String REMOVED = "removed";
  static final String STATE = "state";
  static final String TRANSIENT = "transient";

  /** Where a domain should end up. */
  record Goal(DomainDefinition definition, boolean persistent, PowerState power) {
    boolean isAbsent() {
      return !persistent && power == PowerState.SHUTOFF;
    }
  }

  private final DomainClient domain;
  private final VirtSpec want;
  private final Log log;
  private final List<Diff> diffs = new ArrayList<>();
  private final List<Action> steps = new ArrayList<>();
  private final Map<String, String> prior = new LinkedHashMap<>();
  private final Map<String, String> left = new LinkedHashMap<>();
  private final List<Backup> backups = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  /** Set if the guest has not followed a request to change its memory. */
  private Optional<String> lag = Optional.empty();

  private Change.Verb verb = Change.Verb.UPDATE;

  DomainChangeBuilder(DomainClient domain, VirtSpec want, Log log) {
    this.domain = domain;
    this.want = want;
    this.log = log;
  }

  void addDiff(Diff diff) {
    diffs.add(diff);
  }

  /** Reports a difference that is left on purpose. */
  void addWarning(String text) {
    warnings.add(text);
  }

  void create(Goal goal) {
    verb = Change.Verb.CREATE;
    prior.put(DOMAIN, NONE);
    addDiff(Diff.of(STATE, Optional.empty(), goal.power()));
    for (DomainProperty property : DomainProperty.values()) {
      left.put(property.field(), property.valueIn(goal.definition()));
      Optional<String> shown = property.shown(goal.definition());
      shown.ifPresent(it -> addDiff(Diff.of(property.field(), Optional.empty(), it)));
    }
    if (goal.persistent()) {
      steps.add(() -> domain.define(goal.definition()));
    }
    start(goal);
  }

  void remove(FoundDomain found) {
    verb = Change.Verb.REMOVE;
    prior.put(DOMAIN, found.stored().uuid());
    addDiff(Diff.of(STATE, found.power(), Optional.empty()));
    recordForUndo(REMOVED, "", "");
    recordForUndo(STATE, found.power(), PowerState.SHUTOFF);
    recordForUndo(TRANSIENT, !found.persistent(), true);
    backUp(REMOVED, found.stored());
    stop(found);
    if (found.persistent()) {
      steps.add(domain::undefine);
    }
  }

  /** Stores the definition first, so that one which libvirt refuses stops no guest. */
  void update(FoundDomain found, Goal goal, boolean restart) {
    prior.put(DOMAIN, found.stored().uuid());
    boolean stops =
        restart || goal.power() == PowerState.SHUTOFF || found.power() == PowerState.CRASHED;
    List<DomainProperty> edits = DomainProperty.differing(found.stored(), goal.definition());
    for (DomainProperty property : edits) {
      recordForUndo(
          property.field(), property.valueIn(found.stored()), property.valueIn(goal.definition()));
      backUp(property.field(), found.stored());
      if (goal.persistent()) {
        addDiff(property.diff(found.stored(), goal.definition()));
      }
    }
    if (goal.persistent() && (!edits.isEmpty() || !found.persistent())) {
      steps.add(() -> domain.define(goal.definition()));
    }
    diffAndRecord(TRANSIENT, !found.persistent(), !goal.persistent());
    diffAndRecord(STATE, found.power(), goal.power());
    if (stops && (restart || found.power() != goal.power())) {
      stop(found);
    }
    if (found.persistent() && !goal.persistent()) {
      steps.add(domain::undefine);
    }
    if (found.power() == goal.power() && !restart) {
      return;
    } else if (stops || found.power() == PowerState.SHUTOFF) {
      start(goal);
    } else {
      switchPower(found.power(), goal.power());
    }
  }

  /** Changes the CPUs of a guest that keeps running, if it has room for them. */
  void plugCpus(DomainDefinition live, int cpus) throws Failure, InterruptedException {
    if (cpus > live.maxCpus()) {
      return;
    } else if (cpus != live.cpus()) {
      addDiff(Diff.of("live cpus", live.cpus(), cpus));
      steps.add(() -> domain.plugCpus(cpus));
    }
    // Not every guest brings a new CPU online by itself.
    int online = live.hasAgentConnected() ? domain.onlineCpus().orElse(cpus) : cpus;
    if (online < cpus) {
      addDiff(Diff.of("online cpus", online, cpus));
      steps.add(() -> domain.bringCpusOnline(cpus));
    }
  }

  /** Changes the memory of a guest that keeps running, if it has room for it. */
  void resizeMemory(DomainDefinition live, long memory) {
    if (memory == live.memory() || memory > live.maxMemory()) {
      return;
    } else if (MemoryBalloon.isUnderWay(live, memory)) {
      reportLag(memory);
    } else {
      addDiff(Diff.of("live memory", live.memory() + " KiB", memory + " KiB"));
      steps.add(() -> {
        if (!MemoryBalloon.resize(domain, live.memory(), memory)) {
          reportLag(memory);
        }
      });
    }
  }

  private void reportLag(long memory) {
    if (want.restartondiverge() == VirtSpec.Divergence.IGNORE) {
      addWarning(MemoryBalloon.lagMessage(memory));
    } else {
      lag = Optional.of(MemoryBalloon.lagMessage(memory));
    }
  }

  boolean isEmpty() {
    return diffs.isEmpty();
  }

  Finding finding() {
    if (!isEmpty()) {
      return build(verb);
    }
    if (lag.isPresent()) {
      return Finding.unknown(lag.get());
    }
    return warnings.isEmpty() ? Finding.inOrder() : Finding.spared(String.join("; ", warnings));
  }

  Change build(Change.Verb shownAs) {
    return Finding.change(shownAs, diffs, this::runSteps)
        .withFingerprint(prior + " " + diffs)
        .withPrior(Value.Mapping.of(prior))
        .withLeft(Value.Mapping.of(left))
        .withBackups(backups);
  }

  private void runSteps() throws Exception {
    for (Action step : steps) {
      step.run();
    }
    warnings.forEach(log::warn);
    if (lag.isPresent()) {
      String asked = diffs.stream().map(DomainChangeBuilder::describe).collect(joining(", "));
      throw new Failure(lag.get() + "; the rest of the change was made (" + asked + ")");
    }
  }

  static String describe(Diff diff) {
    return "%s: %s -> %s"
        .formatted(diff.field(), diff.found().orElse("nothing"), diff.wanted().orElse("nothing"));
  }

  private void stop(FoundDomain found) {
    if (found.power() != PowerState.SHUTOFF) {
      steps.add(new GuestShutdown(domain, want, log)::run);
    }
  }

  private void start(Goal goal) {
    if (goal.power() == PowerState.SHUTOFF) {
      return;
    }
    boolean pauses = goal.power() == PowerState.PAUSED;
    // Only QEMU can start a guest without running it.
    boolean atOnce = pauses && goal.definition().isQemu();
    steps.add(
        goal.persistent()
            ? () -> domain.start(atOnce)
            : () -> domain.startTransient(goal.definition(), atOnce));
    if (pauses && !atOnce) {
      steps.add(domain::pause);
    }
  }

  private void switchPower(PowerState from, PowerState to) {
    if (from == PowerState.ASLEEP) {
      steps.add(domain::wake);
    }
    if (to == PowerState.PAUSED) {
      steps.add(domain::pause);
    } else if (from == PowerState.PAUSED) {
      steps.add(domain::resume);
    }
  }

  private void diffAndRecord(String field, Object found, Object wanted) {
    if (!found.equals(wanted)) {
      addDiff(Diff.of(field, found, wanted));
      recordForUndo(field, found, wanted);
    }
  }

  private void recordForUndo(String key, Object found, Object wanted) {
    prior.put(key, found.toString());
    left.put(key, wanted.toString());
  }

  /** A definition may hold passwords, so it is kept as content, which nothing shows unasked. */
  private void backUp(String key, DomainDefinition definition) {
    Bytes xml = Bytes.utf8(definition.xml());
    backups.add(new Backup(key, xml.size(), xml::stream));
  }
}
