package dev.tend.engine.execute;

import dev.tend.api.kind.Planning;
import dev.tend.api.kind.Uid;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.schedule.Job;
import java.util.NavigableSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/** What the checks of a plan have found so far. For any thread. */
public final class PlannedChanges {
  private final NavigableSet<String> changing = new ConcurrentSkipListSet<>();

  /** What resources that copy or unpack a source would change. Anything below may change too. */
  private final Set<Uid> filled = ConcurrentHashMap.newKeySet();

  private final boolean showsPrivateContent;

  public PlannedChanges(boolean showsPrivateContent) {
    this.showsPrivateContent = showsPrivateContent;
  }

  void add(Step step) {
    InstalledKind<?> kind = step.kind();
    boolean copies = kind != null && !kind.inputsOf(step.declared()).isEmpty();
    Stream.concat(step.uids().owned().stream(), step.uids().touched().stream())
        .forEach(uid -> {
          changing.add(uid.toString());
          if (copies) {
            filled.add(uid);
          }
        });
  }

  /** A copy passes over what another resource declares. */
  private boolean liesInFilledFolder(Uid uid, CompiledGraph graph) {
    for (Uid at = uid; at != null; at = at.parent().orElse(null)) {
      if (filled.contains(at) || graph.declares(at)) {
        return filled.contains(at);
      }
    }
    return false;
  }

  Planning planningFor(Job job, CompiledGraph graph) {
    return new Planning() {
      @Override
      public boolean followsChange() {
        return job.followsChange();
      }

      @Override
      public boolean changes(Uid uid) {
        String below = changing.ceiling(uid + "/");
        return changing.contains(uid.toString())
            || (below != null && below.startsWith(uid + "/"))
            || liesInFilledFolder(uid, graph);
      }

      @Override
      public boolean showsPrivateContent() {
        return showsPrivateContent;
      }
    };
  }
}
