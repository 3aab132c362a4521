package dev.tend.host.deploy;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.Subscription;
import java.io.IOException;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceListener;

/** The thread that updates a deployment whenever its folder or the services change. */
final class Follower implements Subscription {
  private final BundleContext context;
  private final Deployment deployment;
  private final Lookout lookout;
  private final Log log;
  private final ServiceListener listener;
  private final Thread thread =
      Thread.ofPlatform().daemon().name("tend-deploy").unstarted(this::follow);
  private String lastComplaint = "";
  private long begun;
  private long finished;

  Follower(BundleContext context, Deployment deployment, Lookout lookout, Log log) {
    this.context = context;
    this.deployment = deployment;
    this.lookout = lookout;
    this.log = log;
    // A service can also come or go by itself, or through the shell's start and stop.
    listener = _ -> lookout.changed();
  }

  void start() {
    context.addServiceListener(listener);
    thread.start();
  }

  private void follow() {
    try (lookout) {
      while (true) {
        long round = begin();
        boolean poll = update();
        finish(round);
        lookout.await(poll);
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
    lookout.changed();
    while (finished < wanted) {
      wait();
    }
  }

  /** Tells whether to poll: no watch reports a mended mode of a folder above this one. */
  private boolean update() throws InterruptedException {
    try {
      lookout.aim();
      boolean unsafe = deployment.update();
      lastComplaint = "";
      return unsafe;
    } catch (IOException | RuntimeException e) {
      String complaint = e instanceof Failure failure ? failure.message() : e.toString();
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (!complaint.equals(lastComplaint)) {
        log.warn("the plugins stay as they are: " + complaint);
      }
      lastComplaint = complaint;
      return true;
    }
  }

  @Override
  public void close() {
    context.removeServiceListener(listener);
    thread.interrupt();
  }
}
