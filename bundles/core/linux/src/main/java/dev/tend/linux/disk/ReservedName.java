package dev.tend.linux.disk;

import dev.tend.api.machine.Folder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/** An in-process lock on a name in a folder. Any user could hold an flock for ever. */
final class ReservedName implements Folder.Reservation {
  private record Key(long device, long folder, String name) {}

  private static final Map<Key, ReservedName> RESERVED = new ConcurrentHashMap<>();

  private final Key key;
  private final CountDownLatch ended = new CountDownLatch(1);

  private ReservedName(Key key) {
    this.key = key;
  }

  static ReservedName await(InodeStatus folder, String name) throws InterruptedException {
    ReservedName mine = new ReservedName(new Key(folder.device(), folder.number(), name));
    for (ReservedName other; (other = RESERVED.putIfAbsent(mine.key, mine)) != null; ) {
      other.ended.await();
    }
    return mine;
  }

  @Override
  public void close() {
    RESERVED.remove(key, this);
    ended.countDown();
  }
}
