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
 * What a {@link TreeWalk} finds to do: a {@link TreePreview} counts it, and {@link TreeWriter} does
 * it.
 */
interface TreeOperations {
  /**
   * Where an entry is.
   *
   * @param folder null if a survey has only imagined it
   * @param relative the path from the top of the tree
   */
  record Location(@Nullable Folder folder, String name, String relative) {}

  /** Writes a file or a link, in place of anything but a folder. */
  void write(Location location, DesiredEntry desired, @Nullable Entry old)
      throws IOException, InterruptedException;

  /** A file is left as it is for now, because its source is being written. */
  void postpone(String reason);

  /** Makes a folder that its owner can fill. Null if it is only imagined. */
  @Nullable Folder makeFolder(Location location, Access access)
      throws IOException, InterruptedException;

  void setAccess(Location location, Entry found, Access access)
      throws IOException, InterruptedException;

  /**
   * Sets extended attributes. With an ACL among them, {@link #setAccess} must then set the mode.
   */
  void setExtendedAttributes(Location location, Entry found, Map<String, Bytes> attributes)
      throws IOException, InterruptedException;

  /** Removes what a Tend that was killed has left of its draft for the spot. */
  void removeAbandonedDraft(Location location, String draft)
      throws IOException, InterruptedException;

  /** Removes an entry. A folder has been emptied. */
  void remove(Location location, Entry found) throws IOException, InterruptedException;

  /** The walk is about to enter another folder, or has finished with this one. */
  void commitDrafts() throws IOException, InterruptedException;

  /** Drops what {@link #commitDrafts} would have completed, while its folder is still open. */
  void discardDrafts();

  /** Returns when all that was done in and below the folder is durable. */
  void sync(Folder top) throws IOException, InterruptedException;
}
