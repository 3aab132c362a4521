package dev.tend.control.spi;

import dev.tend.api.Subscription;
import dev.tend.control.view.HostStatus;
import dev.tend.engine.Observer;
import dev.tend.engine.inner.InnerControl;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ProviderType;

/** An HTTP server that shows a run. It observes the run, and asks for its state on each request. */
@ProviderType
public interface MonitoringServer extends Observer, Subscription {
  /**
   * The service of the features {@code metrics} and {@code web}. Its property {@code feature} says
   * which.
   */
  @ProviderType
  interface Factory {
    MonitoringServer open(
        InetSocketAddress address, InnerControl control, Supplier<List<HostStatus>> hosts)
        throws IOException;
  }

  /** The path and query of its page, which may hold a secret. */
  String path();

  int port();
}
