package dev.tend.linux.disk;

import dev.tend.linux.libc.CFunction;

/** Decides whether another user could have put a link where it is. */
final class LinkTrust {
  static final long SELF = Integer.toUnsignedLong(new CFunction("geteuid").callInt());
  static final int STICKY = 01000;

  /** With an ACL the group bits are its mask, so they cover named users too. */
  private static final int SHARED_WRITE = 0022;

  private LinkTrust() {}

  /**
   * Whether a symbolic link may be followed. Its owner alone proves nothing: whoever can write to a
   * folder can move any link into it, unless it is sticky.
   *
   * @param root the root folder, whose owner is how root appears inside a user namespace
   */
  static boolean followsLink(InodeStatus link, InodeStatus folder, InodeStatus root) {
    boolean guarded =
        (folder.mode() & SHARED_WRITE) == 0 || ((folder.mode() & STICKY) != 0 && link.links() == 1);
    return guarded
        && (isOurs(link) || link.owner() == root.owner())
        && (isOurs(folder) || folder.owner() == root.owner());
  }

  /** Whether a user who could gain by a hard link to this file can write to the folder. */
  static boolean allowsPlantedHardLink(InodeStatus file, InodeStatus folder) {
    return (folder.mode() & SHARED_WRITE) != 0
        || !(isOurs(folder) || folder.owner() == file.owner());
  }

  static boolean isOurs(InodeStatus inode) {
    return inode.owner() == 0 || inode.owner() == SELF;
  }

  /** Whether the entry is another user's, in a folder that they share and do not own. */
  static boolean mayBeSquatted(InodeStatus entry, InodeStatus folder) {
    return !isOurs(entry) && entry.owner() != folder.owner() && (folder.mode() & SHARED_WRITE) != 0;
  }
}
