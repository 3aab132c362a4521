package dev.tend.resource.virt;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Collects the steps that take a domain to a goal, with what to show and to remember of them. */
final class Route {
  /**
   * Keys of the ledger, beside the fields of the parts. This one holds a UUID, or {@link #NONE}.
   */
  static final String DOMAIN = "domain";

  static final String NONE = "none";
  static final String REMOVED = "removed";
  static final String STATE = "state";
  static final String TRANSIENT = "transient";

  /** Where a domain should end up. */
  record Goal(Definition definition, boolean persistent, Power power) {
    boolean isAbsent() {
      return !persistent && power == Power.SHUTOFF;
    }
  }

  private final Domain domain;
  private final Spec want;
  private final Log log;
  private final List<Diff> diffs = new ArrayList<>();
  private final List<Action> steps = new ArrayList<>();
  private final Map<String, String> prior = new LinkedHashMap<>();
  private final Map<String, String> left = new LinkedHashMap<>();
  private final List<Backup> backups = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();

  /** Says that the guest does not have the memory that it was asked to take. */
  private Optional<String> lag = Optional.empty();

  private Change.Verb verb = Change.Verb.UPDATE;

  Route(Domain domain, Spec want, Log log) {
    this.domain = domain;
    this.want = want;
    this.log = log;
  }

  void show(Diff diff) {
    diffs.add(diff);
  }

  /** Says what stays different on purpose. */
  void remark(String text) {
    remarks.add(text);
  }

  void create(Goal goal) {
    verb = Change.Verb.CREATE;
    prior.put(DOMAIN, NONE);
    show(Diff.of(STATE, Optional.empty(), goal.power()));
    for (Part part : Part.values()) {
      left.put(part.field(), part.in(goal.definition()));
      part.shown(goal.definition())
          .ifPresent(it -> show(Diff.of(part.field(), Optional.empty(), it)));
    }
    if (goal.persistent()) {
      steps.add(() -> domain.define(goal.definition()));
    }
    start(goal);
  }

  void remove(Guest found) {
    verb = Change.Verb.REMOVE;
    prior.put(DOMAIN, found.stored().uuid());
    show(Diff.of(STATE, found.power(), Optional.empty()));
    remember(REMOVED, "", "");
    remember(STATE, found.power(), Power.SHUTOFF);
    remember(TRANSIENT, !found.persistent(), true);
    backUp(REMOVED, found.stored());
    stop(found);
    if (found.persistent()) {
      steps.add(domain::undefine);
    }
  }

  /** Stores the definition first, so that one which libvirt refuses stops no guest. */
  void update(Guest found, Goal goal, boolean restart) {
    prior.put(DOMAIN, found.stored().uuid());
    boolean stops = restart || goal.power() == Power.SHUTOFF || found.power() == Power.CRASHED;
    List<Part> edits = Part.differing(found.stored(), goal.definition());
    for (Part part : edits) {
      remember(part.field(), part.in(found.stored()), part.in(goal.definition()));
      backUp(part.field(), found.stored());
      if (goal.persistent()) {
        show(part.diff(found.stored(), goal.definition()));
      }
    }
    if (goal.persistent() && (!edits.isEmpty() || !found.persistent())) {
      steps.add(() -> domain.define(goal.definition()));
    }
    change(TRANSIENT, !found.persistent(), !goal.persistent());
    change(STATE, found.power(), goal.power());
    if (stops && (restart || found.power() != goal.power())) {
      stop(found);
    }
    if (found.persistent() && !goal.persistent()) {
      steps.add(domain::undefine);
    }
    if (found.power() == goal.power() && !restart) {
      return;
    } else if (stops || found.power() == Power.SHUTOFF) {
      start(goal);
    } else {
      switchOver(found.power(), goal.power());
    }
  }

  /** Changes the CPUs of a guest that keeps running, if it has room for them. */
  void plug(Definition live, int cpus) throws Failure, InterruptedException {
    if (cpus > live.maxCpus()) {
      return;
    } else if (cpus != live.cpus()) {
      show(Diff.of("live cpus", live.cpus(), cpus));
      steps.add(() -> domain.plugCpus(cpus));
    }
    // Not every guest brings a new CPU online by itself.
    int online = live.hasAgentConnected() ? domain.onlineCpus().orElse(cpus) : cpus;
    if (online < cpus) {
      show(Diff.of("online cpus", online, cpus));
      steps.add(() -> domain.bringCpusOnline(cpus));
    }
  }

  /** Changes the memory of a guest that keeps running, if it has room for it. */
  void resize(Definition live, long memory) {
    if (memory == live.memory() || memory > live.maxMemory()) {
      return;
    } else if (Balloon.isUnderWay(live, memory)) {
      noteLag(memory);
    } else {
      show(Diff.of("live memory", live.memory() + " KiB", memory + " KiB"));
      steps.add(() -> {
        if (!Balloon.resize(domain, live.memory(), memory)) {
          noteLag(memory);
        }
      });
    }
  }

  private void noteLag(long memory) {
    if (want.restartondiverge() == Spec.Divergence.IGNORE) {
      remark(Balloon.lag(memory));
    } else {
      lag = Optional.of(Balloon.lag(memory));
    }
  }

  boolean isEmpty() {
    return diffs.isEmpty();
  }

  Finding finding() {
    if (!isEmpty()) {
      return as(verb);
    }
    if (lag.isPresent()) {
      return Finding.unknown(lag.get());
    }
    return remarks.isEmpty() ? Finding.inOrder() : Finding.spared(String.join("; ", remarks));
  }

  Change as(Change.Verb shownAs) {
    return Finding.change(shownAs, diffs, this::travel)
        .withFingerprint(prior + " " + diffs)
        .withPrior(Value.Mapping.of(prior))
        .withLeft(Value.Mapping.of(left))
        .withBackups(backups);
  }

  private void travel() throws Exception {
    for (Action step : steps) {
      step.run();
    }
    remarks.forEach(log::warn);
    if (lag.isPresent()) {
      String asked =
          diffs.stream()
              .map(it ->
                  "%s: %s -> %s"
                      .formatted(
                          it.field(), it.found().orElse("nothing"), it.wanted().orElse("nothing")))
              .collect(Collectors.joining(", "));
      throw new Failure(lag.get() + "; the rest of the change was made (" + asked + ")");
    }
  }

  private void stop(Guest found) {
    if (found.power() != Power.SHUTOFF) {
      steps.add(new Shutdown(domain, want, log)::run);
    }
  }

  private void start(Goal goal) {
    if (goal.power() == Power.SHUTOFF) {
      return;
    }
    boolean pauses = goal.power() == Power.PAUSED;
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

  private void switchOver(Power from, Power to) {
    if (from == Power.ASLEEP) {
      steps.add(domain::wake);
    }
    if (to == Power.PAUSED) {
      steps.add(domain::pause);
    } else if (from == Power.PAUSED) {
      steps.add(domain::resume);
    }
  }

  private void change(String field, Object found, Object wanted) {
    if (!found.equals(wanted)) {
      show(Diff.of(field, found, wanted));
      remember(field, found, wanted);
    }
  }

  private void remember(String key, Object found, Object wanted) {
    prior.put(key, found.toString());
    left.put(key, wanted.toString());
  }

  /** A definition may hold passwords, so it is kept as content, which nothing shows unasked. */
  private void backUp(String key, Definition definition) {
    byte[] xml = definition.xml().getBytes(StandardCharsets.UTF_8);
    backups.add(new Backup(key, xml.length, () -> new ByteArrayInputStream(xml)));
  }
}
