package dev.tend.service.metrics;

import dev.tend.control.spi.MonitoringServer;
import dev.tend.control.view.HostStatus;
import dev.tend.engine.inner.InnerControl;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Supplier;
import org.osgi.service.component.annotations.Component;

/** Serves {@code /metrics}. */
@Component(property = "feature=metrics")
public final class MetricsServerFactory implements MonitoringServer.Factory {
  @Override
  public MonitoringServer open(
      InetSocketAddress address, InnerControl control, Supplier<List<HostStatus>> hosts)
      throws IOException {
    return new MetricsServer(new StatusGauges(control, hosts), address);
  }
}
