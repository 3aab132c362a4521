package dev.tend.itests.plugins.sample;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.util.concurrent.Semaphore;

/** A way for a plugin to misbehave. */
public enum PluginFault {
  THROW,
  ERROR,
  OVERFLOW,
  EXHAUST,
  /** Throws something whose message throws. */
  MUMBLE,
  /** Starts a thread that throws. */
  STRAY,
  /** Never returns, and ignores interrupts. */
  HANG,
  /** Leaves a thread behind that holds an inotify watch. */
  LEAK;

  void trigger() throws Exception {
    switch (this) {
      case THROW -> throw new IllegalStateException("out of sorts");
      case ERROR -> throw new AssertionError("badly out of sorts");
      case OVERFLOW -> depth();
      case EXHAUST -> throw new OutOfMemoryError("none left");
      case MUMBLE -> throw new Mumble();
      case STRAY -> Thread.ofPlatform().name("stray").start(PluginFault::depth).join();
      case HANG -> new Semaphore(0).acquireUninterruptibly();
      case LEAK -> leak();
    }
  }

  @SuppressWarnings("InfiniteRecursion")
  private static int depth() {
    return depth() + 1;
  }

  private static void leak() throws IOException {
    WatchService watches = FileSystems.getDefault().newWatchService();
    Path.of("").register(watches, StandardWatchEventKinds.ENTRY_DELETE);
    Thread.ofPlatform()
        .daemon()
        .name("leaked")
        .start(() -> new Semaphore(0).acquireUninterruptibly());
  }

  private static final class Mumble extends RuntimeException {
    private static final long serialVersionUID = 1L;

    @Override
    public String getMessage() {
      throw new IllegalStateException("lost for words");
    }
  }
}
