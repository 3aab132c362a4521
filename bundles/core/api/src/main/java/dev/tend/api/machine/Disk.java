package dev.tend.api.machine;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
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

  /**
   * Like {@link #follow}, for a file that tells Tend what to do. It fails if every user can write
   * to the file or to a folder on the way, unless that folder is sticky and a trusted user owns
   * what lies in it.
   *
   * @param authors the ids of users who are trusted like root, so that their links are followed
   */
  Optional<Entry> followInput(Path path, Set<Long> authors) throws Failure;

  /**
   * Why a file's content cannot be relied on, such as "/srv/a is being written": a program has it
   * open for writing, or has changed it since it was found. Ask before copying a file, and again
   * before using the copy. Empty for anything but a regular file.
   */
  Optional<String> beingWritten(Entry file) throws Failure;

  /**
   * Whether programs have a file open for writing, and all of them only to add to its end. It is
   * slow, so ask only about a file that is {@linkplain #beingWritten being written}.
   */
  boolean isOpenOnlyForAppending(Entry file);

  /** The permission bits that new files and folders lack by default. */
  int umask() throws Failure;
}
