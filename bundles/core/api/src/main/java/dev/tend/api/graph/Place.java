package dev.tend.api.graph;

/**
 * Where something was written.
 *
 * @param file the file as the user named it, absolute or relative to the working folder; or empty
 * @param line counted from 1, or 0 if unknown
 * @param column counted from 1, or 0 if unknown
 */
public record Place(String file, int line, int column) {
  /** For what a program made. */
  public static final Place NOWHERE = new Place("", 0, 0);

  /** A file as a whole. */
  public static Place of(String file) {
    return new Place(file, 0, 0);
  }

  @Override
  public String toString() {
    return file + (line > 0 ? ":" + line : "") + (column > 0 ? ":" + column : "");
  }
}
