package dev.tend.api.machine;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.io.InputStream;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A hold on one thing on disk, which stays the same thing whatever happens to its path. A folder is
 * a {@link Folder}. Taking hold opens nothing, so FIFOs and devices are safe. Use it from one
 * thread, and close it.
 */
@ProviderType
public interface Entry extends AutoCloseable {
  /** Where it was found, written like {@link Folder#names}. */
  String path();

  /** What it was like when it was found. */
  Status status();

  /** Another hold on the same thing, with the status that it has now. */
  Entry reexamine() throws Failure;

  /** Adds to the end of a regular file, in place. Durable after {@link #sync}. */
  void append(Bytes more) throws Failure;

  /** Opens a regular file. Reading fails once the thread is interrupted. */
  InputStream read() throws Failure;

  /** What a symbolic link points to, written like {@link Folder#names}. */
  String target() throws Failure;

  /**
   * Whether this may be a hard link that another user made to a file that is not theirs. If so, do
   * not copy its content to where they could read it.
   */
  boolean mayBePlanted() throws Failure;

  /**
   * Whether it belongs to another user who may simply have been the first to make it, in a folder
   * that they share and do not own, such as {@code /tmp}. If so, give it no secret.
   */
  boolean mayBeSquatted() throws Failure;

  /** The extended attributes of a file or folder, with its ACLs, by name. */
  Map<String, Bytes> extendedAttributes() throws Failure;

  /**
   * Gives a file or folder these extended attributes, and no ACL that is not among them. An ACL
   * takes away all permission bits, so set the mode afterwards.
   */
  void setExtendedAttributes(Map<String, Bytes> attributes) throws Failure;

  /**
   * Sets what the access gives, unless the entry {@link #mayBePlanted}. A link has no mode. Durable
   * after {@link #sync}.
   */
  void setAccess(Access access) throws Failure;

  /**
   * Waits until the entry's attributes, and a folder's names, would survive a power cut. Threads
   * that wait at the same time share the cost.
   */
  void sync() throws Failure, InterruptedException;

  @Override
  void close();
}
