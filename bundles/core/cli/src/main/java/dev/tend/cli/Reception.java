package dev.tend.cli;

import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import dev.tend.cli.control.Answers;
import dev.tend.cli.control.ControlSocket;
import dev.tend.cli.fleet.Fleet;
import dev.tend.cli.ledger.LedgerPages;
import dev.tend.cli.shell.Interpreter;
import dev.tend.cli.show.Console;
import dev.tend.cli.show.Overview;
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
    attribute = "objectClass:List<String>=\"dev.tend.cli.ledger.LedgerPages\"")
@Capability(
    namespace = "osgi.service",
    attribute =
        "objectClass:List<String>=\"dev.tend.engine.Control,dev.tend.engine.inner.InnerControl\"")
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=\"dev.tend.cli.show.Overview$Source\"")
final class Reception implements Answers, Overview.Source, Subscription {
  private final BundleContext context = FrameworkUtil.getBundle(Reception.class).getBundleContext();
  private final InnerControl control;
  private final Deployer deployer;
  private final Console console;
  private final ServiceRegistration<?> service;
  private final ServiceRegistration<Overview.Source> overviews;
  private final ServiceRegistration<LedgerPages> pages;
  private final Lifeline lifeline;
  private final @Nullable Fleet fleet;
  private final Optional<String> page;
  private @Nullable ControlSocket socket;

  private Reception(
      Invocation invocation,
      InnerControl control,
      Path prefix,
      @Nullable Fleet fleet,
      Optional<String> page) {
    this.fleet = fleet;
    this.page = page;
    console = invocation.console();
    this.control = control;
    pages =
        context.registerService(
            LedgerPages.class, new LedgerPages(invocation.ledgers(), prefix), null);
    deployer = invocation.deployer();
    service =
        context.registerService(
            new String[] {Control.class.getName(), InnerControl.class.getName()}, control, null);
    overviews = context.registerService(Overview.Source.class, this, null);
    lifeline = new Lifeline(context, invocation.signals());
  }

  /** The caller holds the prefix. */
  static Reception open(
      Invocation invocation,
      InnerControl control,
      Path prefix,
      @Nullable Fleet fleet,
      Optional<String> page) {
    Reception reception = new Reception(invocation, control, prefix, fleet, page);
    reception.lifeline.hold();
    reception.listen(prefix);
    return reception;
  }

  /** A full disk, say, is no reason to leave the machine unrepaired. */
  private void listen(Path prefix) {
    try {
      socket = ControlSocket.open(prefix, this);
    } catch (IOException e) {
      console.warn(
          "status, wait and shell will not work, since the control socket cannot be made: "
              + e.getMessage());
    }
  }

  @Override
  public Overview status() throws Failure, InterruptedException {
    return overview(control.status());
  }

  private Overview overview(Status status) {
    return new Overview(
        status, fleet == null ? List.of() : fleet.hosts(), page, console.droppedLines());
  }

  @Override
  public Overview awaitConverged() throws Failure, InterruptedException {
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
  public Interpreter interpreter() throws Failure {
    return Services.of("shell", Interpreter.class);
  }

  @Override
  public void close() {
    try (lifeline) {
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
