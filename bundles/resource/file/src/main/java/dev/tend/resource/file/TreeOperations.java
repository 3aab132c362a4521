package dev.tend.resource.file;

import dev.tend.api.Bytes;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.resource.file.entry.DesiredEntry;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The changes that a {@link TreeWalk} or an {@link UndoWalk} asks for. In a check {@link
 * TreePreview} counts them, and in an action {@link TreeWriter} makes them.
 */
interface TreeOperations {
  /**
   * Where an entry is.
   *
   * @param folder null in a preview, if the folder is yet to be made
   * @param relative the path from the top of the tree
   */
  record Location(@Nullable Folder folder, String name, String relative) {}

  /** Writes a file or a link, in place of anything but a folder. */
  void write(Location location, DesiredEntry desired, @Nullable Entry old)
      throws IOException, InterruptedException;

  /** A file is left as it is for now, because its source is being written. */
  void postpone(String reason);

  /** Makes a folder that its owner can fill. A preview returns null. */
  @Nullable Folder makeFolder(Location location, Access access)
      throws IOException, InterruptedException;

  void setAccess(Location location, Entry found, Access access)
      throws IOException, InterruptedException;

  /**
   * Sets extended attributes. With an ACL among them, {@link #setAccess} must then set the mode.
   */
  void setExtendedAttributes(Location location, Entry found, Map<String, Bytes> attributes)
      throws IOException, InterruptedException;

  /** Removes the draft that a killed Tend has left beside the entry. */
  void removeAbandonedDraft(Location location, String draft)
      throws IOException, InterruptedException;

  /** Removes an entry. A folder has been emptied. */
  void remove(Location location, Entry found) throws IOException, InterruptedException;

  /** Puts the files written so far in place. Call it on entering and on leaving each folder. */
  default void commitDrafts() throws IOException, InterruptedException {}

  /** Discards the files that have not been committed. Call it while their folder is still open. */
  default void discardDrafts() {}

  /** Returns when all that was done in and below the folder is durable. */
  default void sync(Folder top) throws IOException, InterruptedException {}
}
