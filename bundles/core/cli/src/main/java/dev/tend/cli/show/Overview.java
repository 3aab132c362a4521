package dev.tend.cli.show;

import dev.tend.api.Failure;
import dev.tend.engine.Status;
import java.util.List;
import java.util.Optional;

/**
 * All that {@code tend status} tells.
 *
 * @param page the URL of the live page, with its token
 * @param droppedLogLines how many lines were lost because nobody read the log
 */
public record Overview(
    Status status, List<HostStatus> hosts, Optional<String> page, long droppedLogLines) {
  /** A running Tend. */
  public interface Source {
    Overview status() throws Failure, InterruptedException;
  }

  public boolean healthy() {
    return status.healthy() && HostStatus.allHealthy(hosts);
  }
}
