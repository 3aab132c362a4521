package dev.tend.control.spi;

import dev.tend.control.output.Console;
import dev.tend.engine.inner.InnerRun;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** A child's tie to its initiator. */
@ProviderType
public interface InitiatorLink extends Console.Sink {
  /** The command line to run. */
  List<String> commandLine();

  /** What the ledger is to take for the graph's source, whose copy is only temporary. */
  String graphSource();

  /** Lets the initiator ask and stop the run. */
  void attach(InnerRun run);

  /** Tells the initiator how the command has ended, and gives the process's exit status. */
  int end(int status);
}
