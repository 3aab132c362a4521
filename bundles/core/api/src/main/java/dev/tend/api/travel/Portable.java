package dev.tend.api.travel;

import dev.tend.api.Bytes;
import dev.tend.api.Subscription;
import dev.tend.api.gapi.Gapi;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/** A GAPI whose graphs name the hosts that they are for, and can be sent there. */
@ConsumerType
public interface Portable extends Gapi {
  /**
   * A graph as another host needs it. Each path is relative to the working folder.
   *
   * @param folder where the graph's file really lies
   * @param files what reading the graph took, with the content that the other host is to get
   * @param graph as much of it as could be read here
   */
  record Parcel(Path folder, Map<Path, Bytes> files, Optional<Graph> graph) {}

  /** Reads one graph on behalf of one host. It runs no command, and reads no absolute path. */
  @ConsumerType
  interface Packer extends Subscription {
    /**
     * A mistake in the graph is left for the other host to report.
     *
     * @throws InvalidGraphException only if the files cannot be sent safely
     */
    Parcel pack() throws InvalidGraphException, InterruptedException;
  }

  /** The URLs of the hosts that a graph is for. They may hold passwords. */
  List<Value.Text> destinationsOf(Path graph) throws InvalidGraphException;

  /** What a graph may know of this machine, in a form that only {@link #packer} reads. */
  List<String> facts();

  /** The context signals whenever a new parcel may differ. */
  Packer packer(GapiContext context, List<String> facts) throws InvalidGraphException;
}
