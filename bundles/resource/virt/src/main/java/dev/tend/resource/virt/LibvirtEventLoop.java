package dev.tend.resource.virt;

import static java.lang.foreign.MemorySegment.NULL;

import org.jspecify.annotations.Nullable;

/** The one thread that delivers libvirt's events and keepalives, while any connection is open. */
final class LibvirtEventLoop {
  private static final int NO_TIMER = -1;

  private static @Nullable LibvirtEventLoop running;
  private static int users;

  private final LibvirtLibrary libvirt;
  private volatile int endingTimer = NO_TIMER;

  private LibvirtEventLoop(LibvirtLibrary libvirt) {
    this.libvirt = libvirt;
  }

  static synchronized void acquire(LibvirtLibrary libvirt) {
    if (users++ == 0) {
      running = new LibvirtEventLoop(libvirt);
      Thread.ofPlatform().name("libvirt-events").daemon().start(running::run);
    }
  }

  static synchronized void release() {
    if (--users == 0 && running != null) {
      // Only an event interrupts libvirt's poll, so this adds a timer that is always due.
      running.endingTimer =
          running.libvirt.number("virEventAddTimeout", 0, LibvirtLibrary.DO_NOTHING, NULL, NULL);
      running = null;
    }
  }

  private void run() {
    while (endingTimer == NO_TIMER) {
      libvirt.run("virEventRunDefaultImpl");
    }
    // libvirt frees the socket of a closed connection one iteration later.
    libvirt.run("virEventRunDefaultImpl");
    libvirt.run("virEventRemoveTimeout", endingTimer);
  }
}
