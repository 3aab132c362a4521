package dev.tend.resource.virt;

import java.lang.foreign.MemorySegment;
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
      running.end();
      running = null;
    }
  }

  /** Nothing interrupts the loop's poll but an event, such as a timer that is always due. */
  private void end() {
    endingTimer =
        libvirt.number(
            "virEventAddTimeout",
            0,
            LibvirtLibrary.DO_NOTHING,
            MemorySegment.NULL,
            MemorySegment.NULL);
  }

  private void run() {
    while (endingTimer == NO_TIMER) {
      libvirt.run("virEventRunDefaultImpl");
    }
    // The socket of a closed connection is freed in the turn after.
    libvirt.run("virEventRunDefaultImpl");
    libvirt.run("virEventRemoveTimeout", endingTimer);
  }
}
