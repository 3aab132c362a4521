package dev.tend.engine.compile;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Makes names of files independent of the working folder. */
public final class AbsolutePaths {
  private AbsolutePaths() {}

  /** Symbolic links are not followed, so a release that is swapped through one keeps its name. */
  public static String absolute(String file) {
    try {
      return (file.isEmpty() || (file.startsWith("/") && !file.contains("/.")))
          ? file
          : Path.of(file).toAbsolutePath().normalize().toString();
    } catch (InvalidPathException notAFile) {
      return file;
    }
  }

  /** Makes a GAPI's argument absolute if it names a file, and leaves any other as it is. */
  public static String absoluteIfFile(String argument) {
    return !argument.isEmpty() && new File(argument).exists() ? absolute(argument) : argument;
  }
}
