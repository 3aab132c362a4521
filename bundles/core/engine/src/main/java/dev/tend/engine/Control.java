package dev.tend.engine;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.ResourceId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * An operator's hold on a {@link Run}. Call it from any thread but the run's own, and so never from
 * an {@link Observer}. A call throws {@link Failure} if the run has ended, or if it names a
 * resource that is not in the graph. Where a resource is optional, none means all.
 */
@ProviderType
public interface Control {
  Status status() throws Failure, InterruptedException;

  /** The graph in force. Fails if none has loaded yet. */
  Outline graph() throws Failure, InterruptedException;

  /** Where graphs come from now. */
  Input input();

  Explanation explain(ResourceId id) throws Failure, InterruptedException;

  /** Waits until the graph as its source has it now has converged, or has been refused. */
  Status awaitConverged() throws Failure, InterruptedException;

  /** Has the resource checked again, as after lost events. Returns without waiting for that. */
  void check(Optional<ResourceId> id) throws Failure, InterruptedException;

  /** Sends the resource a refresh. Returns once that is recorded. */
  void refresh(ResourceId id) throws Failure, InterruptedException;

  /**
   * Holds the resource's changes back, as noop does, until {@link #resume} or the time is up.
   * Returns once the pause is recorded and any action under way has ended.
   */
  void pause(Optional<ResourceId> id, Optional<Duration> time) throws Failure, InterruptedException;

  /** Releases the removals that are held because of their number, and gives them. */
  List<ResourceId> approveRemovals() throws Failure, InterruptedException;

  /** Drops a resource's record and history, so that it is not undone. Tells whether it had any. */
  boolean forget(ResourceId id) throws Failure, InterruptedException;

  /** Ends the resource's pause, or every pause. */
  void resume(Optional<ResourceId> id) throws Failure, InterruptedException;

  /**
   * Takes graphs from another source, if its first one compiles. If not, or if the caller is
   * interrupted before then, nothing changes. Resources that are equal in both keep running.
   */
  void switchTo(Input input) throws Failure, InvalidGraphException, InterruptedException;
}
