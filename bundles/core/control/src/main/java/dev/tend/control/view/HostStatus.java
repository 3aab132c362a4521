package dev.tend.control.view;

import java.util.List;
import java.util.Optional;

/**
 * The state of a remote host.
 *
 * @param succeeded whether it is healthy, not counting drift under noop
 * @param drifted whether noop keeps it from being put in order
 * @param changed whether it has changed anything, or would; known once it has ended
 * @param summary its count of resources, or why it has none
 * @param report what it has printed for {@code --json}
 */
public record HostStatus(
    String name,
    State state,
    boolean succeeded,
    boolean drifted,
    boolean changed,
    String summary,
    Optional<String> report) {

  /** How far the rollout has got with a host. */
  public enum State {
    WAITING,
    CONNECTING,
    COPYING,
    APPLYING,
    CONVERGED,
    RECONNECTING,
    /** It has finished, whether or not it succeeded. */
    DONE,
    /** It could not be reached, or could not start. */
    FAILED,
    /** The rollout ended before its turn. */
    SKIPPED
  }

  public boolean healthy() {
    return succeeded && !drifted;
  }

  public static boolean allHealthy(List<HostStatus> hosts) {
    return hosts.stream().allMatch(HostStatus::healthy);
  }

  /** Every apply calls this. The test for no hosts saves it the cost of linking a lambda. */
  public static boolean allSucceeded(List<HostStatus> hosts) {
    return hosts.isEmpty() || hosts.stream().allMatch(HostStatus::succeeded);
  }
}
