package dev.tend.linux.disk;

import dev.tend.api.Failure;
import dev.tend.api.machine.Status;
import java.util.Set;

/** Decides whether an untrusted user could have supplied a file that a graph is made from. */
record InputTrust(String input, Set<Long> authors) implements PathResolver.Policy {
  private static final int OTHERS_WRITE = 0002;

  /** The graph's author gains nothing by a link, since the graph can do whatever Tend can. */
  @Override
  public boolean followsLink(InodeStatus link, InodeStatus folder, InodeStatus root) {
    boolean authorsOwn =
        link.owner() != 0
            && authors.contains(link.owner())
            && isTrusted(folder, root)
            && (!isOpenToAll(folder) || link.links() == 1);
    return authorsOwn || LinkTrust.followsLink(link, folder, root);
  }

  @Override
  public void inspect(PinnedEntry folder, PinnedEntry entry, InodeStatus root) throws Failure {
    InodeStatus above = folder.status();
    InodeStatus found = entry.status();
    if (isOpenToAll(above) && (above.mode() & LinkTrust.STICKY) == 0) {
      throw refusal("every user can write to the folder " + folder.path(), "chmod o-w", folder);
    }
    if (found.type() == Status.Type.LINK) {
      return;
    }
    if (isOpenToAll(above) && !isTrusted(found, root) && found.owner() != above.owner()) {
      throw refusal(
          "another user made " + entry.path() + ", in a folder where every user can",
          "chown " + LinkTrust.SELF,
          entry);
    }
    if (found.type() != Status.Type.FILE) {
      return;
    }
    if (isOpenToAll(found)) {
      throw refusal("every user can write to it", "chmod o-w", entry);
    }
    boolean strangerCouldLink =
        isOpenToAll(above) || !(isTrusted(above, root) || above.owner() == found.owner());
    if (found.links() > 1 && strangerCouldLink) {
      String cause = "it may be a hard link that another user planted; replace it with a copy";
      throw new Failure("will not read " + input + ": " + cause).untouched();
    }
  }

  private boolean isTrusted(InodeStatus inode, InodeStatus root) {
    return LinkTrust.isOurs(inode)
        || inode.owner() == root.owner()
        || authors.contains(inode.owner());
  }

  private static boolean isOpenToAll(InodeStatus inode) {
    return (inode.mode() & OTHERS_WRITE) != 0;
  }

  private Failure refusal(String cause, String command, PinnedEntry entry) {
    String cure = "check its content, then run: " + command + " " + entry.path();
    return new Failure("will not read " + input + ": " + cause + "; " + cure).untouched();
  }
}
