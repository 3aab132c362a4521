package dev.tend.resource.file;

import dev.tend.api.Bytes;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Walk} finds to do: a {@link Survey} counts it, and {@link Work} does it. */
interface Steps {
  /**
   * Where an entry is.
   *
   * @param folder null if a survey has only imagined it
   * @param relative the path from the top of the tree
   */
  record Spot(@Nullable Folder folder, String name, String relative) {}

  /** Writes a file or a link, in place of anything but a folder. */
  void write(Spot spot, Goal goal, @Nullable Entry old) throws IOException, InterruptedException;

  /** A file is left as it is for now, because its source is being written. */
  void postpone(String reason);

  /** Makes a folder that its owner can fill. Null if it is only imagined. */
  @Nullable Folder makeFolder(Spot spot, Access access) throws IOException, InterruptedException;

  void adjust(Spot spot, Entry found, Access access) throws IOException, InterruptedException;

  /** Sets extended attributes. With an ACL among them, {@link #adjust} must then set the mode. */
  void setAttributes(Spot spot, Entry found, Map<String, Bytes> attributes)
      throws IOException, InterruptedException;

  /** Removes what a Tend that was killed has left of its draft for the spot. */
  void removeDraft(Spot spot, String draft) throws IOException, InterruptedException;

  /** Removes an entry. A folder has been emptied. */
  void remove(Spot spot, Entry found) throws IOException, InterruptedException;

  /** The walk is about to enter another folder, or has finished with this one. */
  void leave() throws IOException, InterruptedException;

  /** Drops what {@link #leave} would have completed, while its folder is still open. */
  void abandon();

  /** Returns when all that was done in and below the folder is durable. */
  void finish(Folder top) throws IOException, InterruptedException;
}
