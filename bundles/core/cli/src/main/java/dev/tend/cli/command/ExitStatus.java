package dev.tend.cli.command;

import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.control.view.HostStatus;
import dev.tend.control.view.OutcomeCounts;
import dev.tend.engine.Plan;
import dev.tend.engine.Status;
import java.util.List;

/** The exit status of a command that has looked at resources. */
final class ExitStatus {
  private ExitStatus() {}

  static int of(ParsedArguments arguments, Status status, List<HostStatus> hosts) {
    boolean changes = false;
    for (HostStatus host : hosts) {
      if (host.state() == HostStatus.State.FAILED) {
        return 1;
      }
      changes |= host.changed();
    }
    return of(arguments, status, changes, HostStatus.allSucceeded(hosts));
  }

  static int of(ParsedArguments arguments, Plan plan) {
    return of(arguments, plan.status(), !plan.exports().isEmpty(), true);
  }

  private static int of(
      ParsedArguments arguments, Status status, boolean changedElsewhere, boolean hostsSucceeded) {
    boolean succeeded = status.succeeded() && hostsSucceeded;
    if (!arguments.has(Flag.DETAILED_EXITCODES) || status.error().isPresent()) {
      return succeeded ? 0 : 1;
    }
    boolean changed = changedElsewhere || OutcomeCounts.of(status).anyChanged();
    return (changed ? 2 : 0) + (succeeded ? 0 : 4);
  }
}
