package dev.tend.service.remote.initiator;

import dev.tend.control.output.Console;
import dev.tend.control.spi.RolloutRequest;
import dev.tend.engine.internal.InternalControl;
import dev.tend.service.remote.ssh.DistributionArchive;
import dev.tend.service.remote.transfer.ManifestBuilder;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The settings, services and limits that all hosts of a rollout share. */
public final class RolloutContext {
  final RolloutRequest rollout;
  final Console console;
  final DistributionArchive distribution;
  final WorldTunnel tunnel;
  final ManifestBuilder.Services services;
  final Semaphore connections;

  /** One login at a time if ssh may prompt. By default a jump host's sshd drops some above ten. */
  final Semaphore logins;

  private final CountDownLatch loaded = new CountDownLatch(1);
  private volatile @Nullable InternalControl control;

  public RolloutContext(
      RolloutRequest rollout,
      Console console,
      DistributionArchive distribution,
      WorldTunnel tunnel,
      ManifestBuilder.Services services) {
    this.rollout = rollout;
    this.console = console;
    this.distribution = distribution;
    this.tunnel = tunnel;
    this.services = services;
    logins = new Semaphore(rollout.login().interactive() ? 1 : 8, true);
    connections = new Semaphore(rollout.limits().connections(), true);
  }

  boolean isPlan() {
    return rollout.action() == RolloutRequest.Action.PLAN;
  }

  boolean isRun() {
    return rollout.action() == RolloutRequest.Action.RUN;
  }

  /** Whether only a signal or a time limit ends it. */
  boolean isEndless() {
    return isRun() && rollout.limits().convergedTimeout().isEmpty();
  }

  boolean isVerbose() {
    return rollout.flags().contains("--verbose");
  }

  void onGraphLoaded(InternalControl own) {
    control = own;
    loaded.countDown();
  }

  /** Waits for the initiator's own graph, so that a mistake in it leaves every host as it is. */
  InternalControl awaitControl() throws InterruptedException {
    loaded.await();
    return Objects.requireNonNull(control);
  }
}
