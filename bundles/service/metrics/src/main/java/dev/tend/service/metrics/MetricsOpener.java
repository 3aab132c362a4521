package dev.tend.service.metrics;

import dev.tend.cli.fleet.Exhibit;
import dev.tend.cli.show.HostStatus;
import dev.tend.engine.inner.InnerControl;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Supplier;
import org.osgi.service.component.annotations.Component;

/** Serves {@code /metrics}. */
@Component(property = "feature=metrics")
public final class MetricsOpener implements Exhibit.Opener {
  @Override
  public Exhibit open(
      InetSocketAddress address, InnerControl control, Supplier<List<HostStatus>> hosts)
      throws IOException {
    return new Metrics(new Gauges(control, hosts), address);
  }
}
