package dev.tend.linux.disk;

import java.util.concurrent.CountDownLatch;

/** A request to flush to disk. It owns its descriptor, so a waiter may leave at any time. */
final class SyncRequest {
  /** How much must be durable. */
  enum Scope {
    ENTRY,
    FILE_SYSTEM,
    /** For when nothing on the file system can be opened. There is no descriptor. */
    MACHINE
  }

  final int descriptor;
  final InodeStatus inode;
  final Scope scope;
  private final CountDownLatch done = new CountDownLatch(1);
  private int result;

  SyncRequest(int descriptor, InodeStatus inode, Scope scope) {
    this.descriptor = descriptor;
    this.inode = inode;
    this.scope = scope;
  }

  void finish(int result) {
    if (descriptor >= 0) {
      Syscalls.close(descriptor);
    }
    this.result = result;
    done.countDown();
  }

  /** Gives zero, or a negative error number. */
  int await() throws InterruptedException {
    done.await();
    return result;
  }
}
