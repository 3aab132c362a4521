package dev.tend.linux.disk;

import dev.tend.api.machine.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Group commit for one file system: whatever is asked for during one sync shares the next.
 *
 * <p>The thread is a platform one, because a virtual thread would block its carrier. Each file
 * system has its own, so a slow one holds up no other, and it ends when there is nothing to do.
 */
final class SyncQueue implements Runnable {
  private static final int IDLE_SECONDS = 2;
  private static final long PAUSE_NANOS = 500_000;
  private static final int MOST_PAUSES = 40;
  private static final int LARGEST_GROUP = 256;
  private static final Map<Long, SyncQueue> BY_DEVICE = new HashMap<>();

  private final long device;
  private final BlockingQueue<SyncRequest> waiting = new LinkedBlockingQueue<>();
  private final Map<Long, SyncRequest> waitingFolders = new HashMap<>();

  private SyncQueue(long device) {
    this.device = device;
  }

  /** Takes the descriptor over. */
  static SyncRequest submit(int descriptor, InodeStatus inode, SyncRequest.Scope scope) {
    SyncRequest sync = new SyncRequest(descriptor, inode, scope);
    synchronized (BY_DEVICE) {
      SyncQueue queue = BY_DEVICE.get(inode.device());
      if (queue == null) {
        queue = new SyncQueue(inode.device());
        Thread.ofPlatform().daemon().name("tend-sync").start(queue);
        BY_DEVICE.put(inode.device(), queue);
      }
      queue.waiting.add(sync);
      if (scope == SyncRequest.Scope.ENTRY && inode.type() == Status.Type.FOLDER) {
        queue.waitingFolders.put(inode.number(), sync);
      }
    }
    return sync;
  }

  /** Gives a sync of this folder that has not begun, and so covers all that was done so far. */
  static @Nullable SyncRequest waitingFor(InodeStatus folder) {
    synchronized (BY_DEVICE) {
      SyncQueue queue = BY_DEVICE.get(folder.device());
      return queue == null ? null : queue.waitingFolders.get(folder.number());
    }
  }

  @Override
  public void run() {
    do {
      try {
        for (SyncRequest first; (first = waiting.poll(IDLE_SECONDS, TimeUnit.SECONDS)) != null; ) {
          List<SyncRequest> group = gather(first);
          synchronized (BY_DEVICE) {
            waitingFolders.clear();
          }
          SyncGroup.finish(group);
        }
      } catch (InterruptedException e) {
        // An interrupt only ends the idle time, because waiting writers must still be served.
      }
    } while (!endIfIdle());
  }

  /**
   * A lone writer is served at once. Several are a sign of more to come, and a fast disk would
   * otherwise keep up with them one costly sync at a time.
   */
  private List<SyncRequest> gather(SyncRequest first) {
    List<SyncRequest> group = new ArrayList<>(List.of(first));
    int arrived = waiting.drainTo(group);
    for (int i = 0; arrived > 0 && i < MOST_PAUSES && group.size() < LARGEST_GROUP; i++) {
      LockSupport.parkNanos(PAUSE_NANOS);
      arrived = waiting.drainTo(group);
    }
    return group;
  }

  private boolean endIfIdle() {
    synchronized (BY_DEVICE) {
      return waiting.isEmpty() && BY_DEVICE.remove(device, this);
    }
  }
}
