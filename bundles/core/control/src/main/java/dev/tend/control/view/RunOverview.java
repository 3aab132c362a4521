package dev.tend.control.view;

import dev.tend.api.Failure;
import dev.tend.engine.Status;
import java.util.List;
import java.util.Optional;

/**
 * Everything that {@code tend status} shows.
 *
 * @param livePageUrl the URL of the live page, with its token
 * @param droppedLogLines how many lines were lost because nobody read the log
 */
public record RunOverview(
    Status status, List<HostStatus> hosts, Optional<String> livePageUrl, long droppedLogLines) {
  /** The service with which a running Tend gives its overview to the shell. */
  public interface Source {
    RunOverview status() throws Failure, InterruptedException;
  }

  public boolean healthy() {
    return status.healthy() && HostStatus.allHealthy(hosts);
  }
}
