package dev.tend.cli.fleet;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.cli.show.Console;
import java.io.IOException;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The service of the feature {@code remote}, for both ends of a connection. */
@ProviderType
public interface Remoting {
  /** The hidden command that an initiator starts on a host. */
  String CHILD = "child";

  /** Reads and checks the targets. No host is contacted yet. */
  Fleet gather(Rollout rollout, Console console)
      throws IOException, InvalidGraphException, InterruptedException;

  /**
   * Takes orders from standard input, and returns once they are known.
   *
   * @param words those after {@link #CHILD}
   * @param interrupt does what Ctrl-C would
   */
  Tether tether(List<String> words, Runnable interrupt) throws IOException, InterruptedException;
}
