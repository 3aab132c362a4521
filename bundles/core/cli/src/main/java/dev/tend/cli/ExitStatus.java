package dev.tend.cli;

import dev.tend.cli.show.HostStatus;
import dev.tend.cli.show.Tally;
import dev.tend.engine.Plan;
import dev.tend.engine.Status;
import java.util.List;

/** The exit status of a command that has looked at resources. */
final class ExitStatus {
  private ExitStatus() {}

  static int of(Arguments arguments, Status status, List<HostStatus> hosts) {
    boolean changes = false;
    for (HostStatus host : hosts) {
      if (host.state() == HostStatus.State.FAILED) {
        return 1;
      }
      changes |= host.changed();
    }
    return of(arguments, status, changes, HostStatus.allSucceeded(hosts));
  }

  static int of(Arguments arguments, Plan plan) {
    return of(arguments, plan.status(), !plan.exports().isEmpty(), true);
  }

  private static int of(
      Arguments arguments, Status status, boolean changesMore, boolean restIsWell) {
    boolean succeeded = status.succeeded() && restIsWell;
    if (!arguments.has(Flag.DETAILED_EXITCODES) || status.error().isPresent()) {
      return succeeded ? 0 : 1;
    }
    return ((changesMore || Tally.of(status).anyChanged()) ? 2 : 0) + (succeeded ? 0 : 4);
  }
}
