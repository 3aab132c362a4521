package dev.tend.kit.accounts;

import dev.tend.api.Bytes;
import java.util.List;

/**
 * What /etc/gshadow holds for a group. Removing the group deletes it, so an undo needs a backup.
 */
public record GroupPassword(String hash, List<String> administrators) {
  /** The form for a backup, which {@link #decode} reads. */
  public Bytes encode() {
    return Bytes.utf8(hash + ":" + String.join(",", administrators));
  }

  public static GroupPassword decode(Bytes backup) {
    String[] columns = backup.lossyText().split(":", 2);
    return new GroupPassword(columns[0], LocalAccounts.splitNames(columns[1]));
  }

  /** Leaves out the hash. */
  @Override
  public String toString() {
    return "a password, administered by " + administrators;
  }
}
