package dev.tend.api.gapi;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/** An open {@link Gapi}. */
@ConsumerType
@FunctionalInterface
public interface GraphSource extends AutoCloseable {
  /**
   * The whole graph as it is now. Called after a signal, by one thread at a time, while the
   * previous graph keeps running. The thread is interrupted if Tend stops meanwhile.
   *
   * @throws InvalidGraphException to keep the previous graph in force; go on watching, and signal
   *     when the input changes
   */
  Graph graph() throws InvalidGraphException, InterruptedException;

  /**
   * The hosts that the graph describes, if it has an inventory. It is asked only of a graph that is
   * {@linkplain GapiContext#isOnlyExamined examined}, and begins a load, as {@link #graph} does.
   */
  default Optional<HostInventory> inventory() throws InvalidGraphException, InterruptedException {
    return Optional.empty();
  }

  /**
   * The graph's variables, for {@code tend vars}. It is a load too, but must fetch no secret.
   *
   * @param names those that are wanted; with none, all are
   */
  default List<GraphVariable> variables(List<String> names)
      throws InvalidGraphException, InterruptedException {
    throw new InvalidGraphException(Place.NOWHERE, "this graph's GAPI cannot list its variables");
  }

  /** Stops watching. */
  @Override
  default void close() {}
}
