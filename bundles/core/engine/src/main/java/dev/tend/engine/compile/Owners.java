package dev.tend.engine.compile;

import dev.tend.api.graph.Problem;
import dev.tend.api.kind.Uid;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who owns each UID, and the auto-edges that follow. */
final class Owners {
  private final Map<Uid, Step> owners = new HashMap<>();
  private final Set<Uid> declared = new HashSet<>();

  Owners(Collection<Step> steps, List<Problem> problems) {
    for (Step step : steps) {
      for (Uid uid : step.uids().owned()) {
        Step first = owners.putIfAbsent(uid, step);
        if (first != null && !first.equals(step)) {
          problems.add(clash(uid, first, step));
        }
      }
      declared.addAll(step.uids().owned());
      declared.addAll(step.uids().touched());
    }
  }

  static Problem clash(Uid uid, Step first, Step second) {
    return new Problem(
        second.declared().place(),
        "%s manages the %s %s, and so does %s at %s; they would undo each other, so keep one"
            .formatted(second.id(), uid.scheme(), uid.key(), first.id(), first.declared().place()));
  }

  Set<Uid> declared() {
    return declared;
  }

  void addAutoEdges(Collection<Step> steps, Ordering ordering) {
    for (Step step : steps) {
      if (step.meta().autoedge()) {
        attach(step, step.uids().needed(), ordering);
        attach(step, step.uids().touched(), ordering);
      }
    }
  }

  private void attach(Step step, List<Uid> uids, Ordering ordering) {
    for (Uid uid : uids) {
      Step owner = nearestOwner(uid);
      if (owner == null || owner.equals(step)) {
        continue;
      }
      if (owner.uids().isAbsent() && step.uids().isAbsent()) {
        ordering.link(step, owner, true, step.declared().place());
      } else {
        ordering.link(owner, step, true, step.declared().place());
      }
    }
  }

  private @Nullable Step nearestOwner(Uid uid) {
    for (Uid at = uid; at != null; at = at.parent().orElse(null)) {
      Step owner = owners.get(at);
      if (owner != null) {
        return owner;
      }
    }
    return null;
  }
}
