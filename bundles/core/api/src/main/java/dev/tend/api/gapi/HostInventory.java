package dev.tend.api.gapi;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/** The hosts that one graph describes, for {@code tend validate --all-hosts}. */
@ConsumerType
public interface HostInventory {
  /** Their names, in the order in which they are to be reported. */
  List<String> hosts();

  /** The hosts of each group. {@code --limit} takes these names too. */
  Map<String, List<String>> groups();

  /** Whether this machine is one of them. If not, {@code tend validate} checks them all. */
  boolean includesThisHost() throws InvalidGraphException;

  /** The graph as one of the hosts would read it. It is examined, and never applied. */
  Graph graphOf(String host) throws InvalidGraphException, InterruptedException;
}
