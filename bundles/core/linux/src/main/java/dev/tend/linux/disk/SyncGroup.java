package dev.tend.linux.disk;

import dev.tend.api.machine.Status;
import dev.tend.linux.libc.CFunction;
import dev.tend.linux.libc.Errno;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes a group of entries on one file system durable in the cheapest way. */
final class SyncGroup {
  /** {@code syncfs} also waits for other programs' writes, so it pays only for larger groups. */
  private static final int MOST_SINGLE_SYNCS = 12;

  private static final int FUSE_SUPER_MAGIC = 0x65735546;
  private static final int SYNC_FILE_RANGE_WAIT_AFTER = 4;

  private static final CFunction FSYNC = new CFunction("fsync");
  private static final CFunction SYNCFS = new CFunction("syncfs");
  private static final CFunction SYNC = new CFunction("sync");
  private static final CFunction SYNC_FILE_RANGE = new CFunction("sync_file_range");

  private SyncGroup() {}

  static void finish(List<SyncRequest> group) {
    if (isWorthSharing(group) && SYNCFS.callInt(group.getFirst().descriptor) == 0) {
      for (SyncRequest sync : group) {
        sync.finish(sync.inode.type() == Status.Type.FILE ? writeError(sync) : 0);
      }
      return;
    }
    // A failed syncfs leads here too, since its error may belong to any file of any program.
    Map<Long, Integer> results = new HashMap<>();
    for (SyncRequest sync : group) {
      Integer result =
          sync.scope == SyncRequest.Scope.ENTRY ? results.get(sync.inode.number()) : null;
      if (result == null) {
        result = syncAlone(sync);
        results.put(sync.inode.number(), result);
      }
      sync.finish(result);
    }
  }

  private static boolean isWorthSharing(List<SyncRequest> group) {
    Set<Long> inodes = new HashSet<>();
    int whole = 0;
    for (SyncRequest sync : group) {
      if (sync.scope == SyncRequest.Scope.MACHINE) {
        return false;
      }
      whole += sync.scope == SyncRequest.Scope.FILE_SYSTEM ? 1 : 0;
      inodes.add(sync.inode.number());
    }
    // FUSE passes fsync on to its server, but not syncfs.
    return (whole > 1 || inodes.size() > MOST_SINGLE_SYNCS)
        && Syscalls.fileSystemType(group.getFirst().descriptor) != FUSE_SUPER_MAGIC;
  }

  /** Asks whether this file's own writes failed, which older kernels' syncfs does not tell. */
  private static int writeError(SyncRequest sync) {
    int result = SYNC_FILE_RANGE.callInt(sync.descriptor, 0, 0, SYNC_FILE_RANGE_WAIT_AFTER);
    return result == Errno.ENOSYS ? 0 : result;
  }

  private static int syncAlone(SyncRequest sync) {
    if (sync.scope == SyncRequest.Scope.MACHINE) {
      SYNC.callInt();
      return 0;
    }
    int result = (sync.scope == SyncRequest.Scope.ENTRY ? FSYNC : SYNCFS).callInt(sync.descriptor);
    // Some file systems have no way to sync a folder.
    return result == Errno.EINVAL ? 0 : result;
  }
}
