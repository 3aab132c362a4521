package dev.tend.cli.fleet;

import dev.tend.cli.show.Console;
import dev.tend.engine.inner.InnerRun;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** A child's tie to its initiator. */
@ProviderType
public interface Tether extends Console.Outlet {
  /** The command line to run. */
  List<String> words();

  /** What the ledger is to take for the graph's source, whose copy is only temporary. */
  String origin();

  /** Lets the initiator ask and stop the run. */
  void attach(InnerRun run);

  /** Tells the initiator how the command has ended, and gives the process's exit status. */
  int end(int status);
}
