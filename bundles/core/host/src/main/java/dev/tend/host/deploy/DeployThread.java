package dev.tend.host.deploy;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.Subscription;
import java.io.IOException;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceListener;

/** The thread that updates a deployment whenever its folder or the services change. */
final class DeployThread implements Subscription {
  private final BundleContext context;
  private final PluginDeployment deployment;
  private final DeployFolderWatcher watcher;
  private final Log log;
  private final ServiceListener listener;
  private final Thread thread =
      Thread.ofPlatform().daemon().name("tend-deploy").unstarted(this::follow);
  private String lastError = "";
  private long begun;
  private long finished;

  DeployThread(
      BundleContext context, PluginDeployment deployment, DeployFolderWatcher watcher, Log log) {
    this.context = context;
    this.deployment = deployment;
    this.watcher = watcher;
    this.log = log;
    // A service can also come or go by itself, or through the shell's start and stop.
    listener = _ -> watcher.changed();
  }

  void start() {
    context.addServiceListener(listener);
    thread.start();
  }

  private void follow() {
    try (watcher) {
      while (true) {
        long round = begin();
        boolean poll = update();
        finish(round);
        watcher.await(poll);
      }
    } catch (InterruptedException _) {
      // Tend is stopping.
    } finally {
      finish(Long.MAX_VALUE);
    }
  }

  private synchronized long begin() {
    return ++begun;
  }

  private synchronized void finish(long round) {
    finished = round;
    notifyAll();
  }

  /** Waits for an update that begins after this call. */
  synchronized void catchUp() throws InterruptedException {
    long wanted = begun + 1;
    watcher.changed();
    while (finished < wanted) {
      wait();
    }
  }

  /** Tells whether to poll. No watch reports that an unsafe parent folder has been mended. */
  private boolean update() throws InterruptedException {
    try {
      watcher.updateWatches();
      boolean unsafe = deployment.update();
      lastError = "";
      return unsafe;
    } catch (IOException | RuntimeException e) {
      String error = e instanceof Failure failure ? failure.message() : e.toString();
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (!error.equals(lastError)) {
        log.warn("the plugins stay as they are: " + error);
      }
      lastError = error;
      return true;
    }
  }

  @Override
  public void close() {
    context.removeServiceListener(listener);
    thread.interrupt();
  }
}
