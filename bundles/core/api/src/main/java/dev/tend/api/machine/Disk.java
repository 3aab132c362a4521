package dev.tend.api.machine;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Files, reached in a way that is safe for root in folders that other users can write to.
 *
 * <p>A symbolic link is followed only if nobody but root and Tend's own user could have put it
 * there; any other is a {@link Failure}. Paths are absolute. Every failure names its path, and is
 * {@linkplain Failure#isUntouched untouched} if the call changed nothing.
 */
@ProviderType
public interface Disk {
  /**
   * Gives a file this content, atomically and durably. See {@link Folder#draft} for what it keeps
   * of the file that it replaces. The folder must exist.
   */
  void replace(Path file, Bytes content, Access access) throws IOException, InterruptedException;

  /** The entry at the path, which may itself be a link. Empty if it or its folder is missing. */
  Optional<Entry> find(Path path) throws Failure;

  /** Like {@link #find}, but a link at the end of the path is followed too. */
  Optional<Entry> follow(Path path) throws Failure;

  /** The permission bits that new files and folders lack by default. */
  int umask() throws Failure;
}
