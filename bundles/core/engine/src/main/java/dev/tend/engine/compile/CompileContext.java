package dev.tend.engine.compile;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.RoleUse;
import dev.tend.api.graph.Spelling;
import dev.tend.engine.bind.KindRegistry;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the parts of one compilation share.
 *
 * @param incomplete resources that have lost a field to a problem which the GAPI has reported
 * @param problems what refuses the graph
 * @param notes what the operator should know, though it does not refuse the graph
 */
record CompileContext(
    KindRegistry kinds,
    CompileMode mode,
    Set<ResourceId> incomplete,
    List<Problem> problems,
    List<Problem> notes) {

  void refuse(Place place, String message) {
    problems.add(new Problem(place, message));
  }

  void refuse(Place place, String message, Optional<RoleUse> use) {
    problems.add(new Problem(place, message, use));
  }

  void reportMissingKind(String name, Place place, Optional<RoleUse> use) {
    String start = "the kind \"" + name + "\" is not installed";
    String hint = Spelling.hint(name, kinds.names());
    if (mode == CompileMode.RUN || mode == CompileMode.REBIND) {
      notes.add(new Problem(place, start + ", so its resources wait" + hint, use));
    } else {
      refuse(place, start + hint, use);
    }
  }
}
