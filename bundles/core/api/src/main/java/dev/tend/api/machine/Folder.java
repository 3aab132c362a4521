package dev.tend.api.machine;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * An {@link Entry} that holds others. Its methods take one name, never a path, and follow no link.
 * What they change is durable after {@link #sync}.
 */
@ProviderType
public interface Folder extends Entry {
  /**
   * The names in the folder, sorted, without those of {@link Draft}s. A byte that is not UTF-8
   * appears as the lone surrogate U+DC00 plus its value, which every method here takes back.
   */
  List<String> names() throws Failure;

  Optional<Entry> find(String name) throws Failure;

  /**
   * Writes the next content of a file beside it, never more widely readable than it will end up.
   *
   * <p>Whatever the access leaves out is taken from the regular file that has the name now, as are
   * its extended attributes; with no such file, the defaults for a new one apply. Set-id bits and
   * capabilities are not carried over to another owner or group.
   */
  Draft draft(String name, InputStream content, Access access) throws IOException;

  /** Like {@link #draft}, with these extended attributes, and no ACL that is not among them. */
  Draft draft(String name, InputStream content, Access access, Map<String, Bytes> attributes)
      throws IOException;

  /** Like {@link #draft}, but as if nothing had the name: it takes over no owner, mode or ACL. */
  Draft draftNew(String name, InputStream content, Access access) throws IOException;

  /**
   * Waits until no other thread of this Tend has reserved the name, by whatever path it came. Hold
   * it from reading a file to replacing it, and then close it.
   */
  Reservation reserve(String name) throws InterruptedException;

  /** A thread's hold on a name. */
  @ProviderType
  interface Reservation extends AutoCloseable {
    @Override
    void close();
  }

  /**
   * The name of the draft that a killed process has left for this name, if there is one. {@link
   * #remove} takes it.
   */
  Optional<String> abandonedDraft(String name) throws Failure;

  /** Makes a folder, or takes the one that is there, and gives it the access. */
  Folder makeFolder(String name, Access access) throws Failure;

  /** Makes a symbolic link, atomically replacing anything but a folder. */
  void makeLink(String name, String target, Access access) throws Failure;

  /** Removes an entry, if it is there. A folder must be empty. */
  void remove(String name) throws Failure;

  /** Like {@link #sync}, for everything on this folder's file system. For changes to a tree. */
  void syncAll() throws Failure, InterruptedException;
}
