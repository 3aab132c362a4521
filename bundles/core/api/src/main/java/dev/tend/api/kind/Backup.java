package dev.tend.api.kind;

import java.io.IOException;
import java.io.InputStream;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Content that an action is about to overwrite or delete. The engine copies it just before.
 *
 * @param name the key of the prior state that it belongs to; resources that share a file name its
 *     backups by its absolute path
 * @param size in bytes, as the check found it
 */
public record Backup(String name, long size, Source source) {
  /**
   * Opens the content. It is called from another thread, perhaps more than once. Sources that are
   * equal within one {@link Batch} are read once, into memory.
   */
  @ConsumerType
  @FunctionalInterface
  public interface Source {
    InputStream open() throws IOException;
  }
}
