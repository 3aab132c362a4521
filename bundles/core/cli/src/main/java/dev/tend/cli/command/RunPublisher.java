package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import dev.tend.control.command.LedgerQueries;
import dev.tend.control.output.Console;
import dev.tend.control.socket.ControlRequestHandler;
import dev.tend.control.socket.ControlServer;
import dev.tend.control.spi.RemoteFleet;
import dev.tend.control.spi.ShellInterpreter;
import dev.tend.control.view.RunOverview;
import dev.tend.engine.Control;
import dev.tend.engine.Status;
import dev.tend.engine.inner.InnerControl;
import dev.tend.engine.inner.WorldAdmin;
import dev.tend.host.Deployer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

/** Opens a run to others: to bundles as a {@link Control} service, and to clients on the socket. */
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=\"dev.tend.control.command.LedgerQueries\"")
@Capability(
    namespace = "osgi.service",
    attribute =
        "objectClass:List<String>=\"dev.tend.engine.Control,dev.tend.engine.inner.InnerControl\"")
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=\"dev.tend.control.view.RunOverview$Source\"")
final class RunPublisher implements ControlRequestHandler, RunOverview.Source, Subscription {
  private final BundleContext context =
      FrameworkUtil.getBundle(RunPublisher.class).getBundleContext();
  private final InnerControl control;
  private final Deployer deployer;
  private final Console console;
  private final ServiceRegistration<?> service;
  private final ServiceRegistration<RunOverview.Source> overviews;
  private final ServiceRegistration<LedgerQueries> pages;
  private final BundleStopGuard stopGuard;
  private final @Nullable RemoteFleet fleet;
  private final Optional<String> page;
  private @Nullable ControlServer socket;

  private RunPublisher(
      CommandInvocation invocation,
      InnerControl control,
      Path prefix,
      @Nullable RemoteFleet fleet,
      Optional<String> page) {
    this.fleet = fleet;
    this.page = page;
    console = invocation.console();
    this.control = control;
    pages =
        context.registerService(
            LedgerQueries.class, new LedgerQueries(invocation.ledgers(), prefix), null);
    deployer = invocation.deployer();
    service =
        context.registerService(
            new String[] {Control.class.getName(), InnerControl.class.getName()}, control, null);
    overviews = context.registerService(RunOverview.Source.class, this, null);
    stopGuard = new BundleStopGuard(context, invocation.signals());
  }

  /** The caller holds the prefix. */
  static RunPublisher open(
      CommandInvocation invocation,
      InnerControl control,
      Path prefix,
      @Nullable RemoteFleet fleet,
      Optional<String> page) {
    RunPublisher reception = new RunPublisher(invocation, control, prefix, fleet, page);
    reception.stopGuard.hold();
    reception.listen(prefix);
    return reception;
  }

  /** A full disk, say, is no reason to leave the machine unrepaired. */
  private void listen(Path prefix) {
    try {
      socket = ControlServer.open(prefix, this);
    } catch (IOException e) {
      console.warn(
          "status, wait and shell will not work, since the control socket cannot be made: "
              + e.getMessage());
    }
  }

  @Override
  public RunOverview status() throws Failure, InterruptedException {
    return overview(control.status());
  }

  private RunOverview overview(Status status) {
    return new RunOverview(
        status, fleet == null ? List.of() : fleet.hosts(), page, console.droppedLines());
  }

  @Override
  public RunOverview awaitConverged() throws Failure, InterruptedException {
    // The run answers once it executes, and by then the deploy folder is followed.
    var _ = control.status();
    deployer.catchUp();
    Status status = control.awaitConverged();
    if (fleet == null) {
      return overview(status);
    }
    fleet.awaitConverged();
    return status();
  }

  @Override
  public WorldAdmin world() throws Failure {
    return control.world();
  }

  @Override
  public ShellInterpreter interpreter() throws Failure {
    return FeatureServices.of("shell", ShellInterpreter.class);
  }

  @Override
  public void close() {
    try (stopGuard) {
      if (socket != null) {
        socket.close();
      }
      service.unregister();
      overviews.unregister();
      pages.unregister();
    } catch (IllegalStateException _) {
      // The framework has stopped this bundle, and withdrawn the service itself.
    }
  }
}
