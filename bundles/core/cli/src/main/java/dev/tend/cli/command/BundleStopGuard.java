package dev.tend.cli.command;

import dev.tend.launcher.spi.StopSignals;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;

/**
 * Ends the run, as SIGTERM does, when someone stops the framework or a bundle that the run cannot
 * do without. The bundle stops only once the run has ended, so that actions still have their code.
 */
record BundleStopGuard(StopSignals signals, CountDownLatch ended)
    implements SynchronousBundleListener {
  private static final Set<String> REQUIRED_BUNDLES =
      Set.of(
          "org.apache.felix.framework",
          "org.apache.felix.scr",
          "dev.tend.cli",
          "dev.tend.control",
          "dev.tend.engine",
          "dev.tend.host",
          "dev.tend.ledger",
          "dev.tend.linux");

  @Override
  public void bundleChanged(BundleEvent event) {
    if (event.getType() == BundleEvent.STOPPING
        && ended.getCount() > 0
        && REQUIRED_BUNDLES.contains(String.valueOf(event.getBundle().getSymbolicName()))) {
      signals.deliver(StopSignals.Type.TERMINATE);
      try {
        ended.await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
