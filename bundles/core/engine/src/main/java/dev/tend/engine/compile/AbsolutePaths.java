package dev.tend.engine.compile;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Makes names of files independent of the working folder. */
public final class AbsolutePaths {
  private AbsolutePaths() {}

  /** Links stay as they are, so that a folder that is swapped through one keeps its name. */
  public static String absolute(String file) {
    try {
      return (file.isEmpty() || (file.startsWith("/") && !file.contains("/.")))
          ? file
          : Path.of(file).toAbsolutePath().normalize().toString();
    } catch (InvalidPathException notAFile) {
      return file;
    }
  }

  /** An argument of a GAPI may be a file, or anything else. */
  public static String absoluteIfFile(String argument) {
    return !argument.isEmpty() && new File(argument).exists() ? absolute(argument) : argument;
  }
}
