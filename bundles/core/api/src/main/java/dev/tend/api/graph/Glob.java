package dev.tend.api.graph;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Wildcard patterns, for names and for files. */
public final class Glob {
  private final Consumer<Path> beforeListing;
  private final SortedSet<Path> found = new TreeSet<>();

  private Glob(Consumer<Path> beforeListing) {
    this.beforeListing = beforeListing;
  }

  /**
   * Matches a whole name. {@code *} is any text, slashes too; {@code ?} is one character; and a
   * backslash makes the next character plain. No pattern takes more than quadratic time.
   */
  public static boolean matches(String pattern, String name) {
    int inPattern = 0;
    int inName = 0;
    int afterLastStar = -1;
    int endOfStarMatch = 0;
    while (inName < name.length()) {
      int wanted = inPattern < pattern.length() ? pattern.codePointAt(inPattern) : -1;
      int actual = name.codePointAt(inName);
      boolean escaped = wanted == '\\' && inPattern + 1 < pattern.length();
      if (wanted == '*') {
        afterLastStar = ++inPattern;
        endOfStarMatch = inName;
      } else if (escaped
          ? pattern.codePointAt(inPattern + 1) == actual
          : (wanted == '?' || wanted == actual)) {
        inPattern = pattern.offsetByCodePoints(inPattern, escaped ? 2 : 1);
        inName += Character.charCount(actual);
      } else if (afterLastStar >= 0) {
        inPattern = afterLastStar;
        endOfStarMatch = name.offsetByCodePoints(endOfStarMatch, 1);
        inName = endOfStarMatch;
      } else {
        return false;
      }
    }
    return pattern.substring(inPattern).replace("*", "").isEmpty();
  }

  /** Whether {@link #findFiles} would take any character of a path for a wildcard. */
  public static boolean isFilePattern(String path) {
    return path.contains("*") || path.contains("?") || path.contains("[") || path.contains("{");
  }

  /**
   * Finds files as a shell does, in sorted order. Each part of the pattern may have {@code *},
   * {@code ?}, {@code [a-z]} and {@code {a,b}}, or be {@code **} for any depth of folders. Hidden
   * names, such as editors' lock files, match only a part that starts with a dot.
   *
   * @param beforeListing is given each folder in which a match could appear, whether or not it
   *     exists, before that is looked at; a watch that it sets misses no new match
   * @throws IllegalArgumentException if a bracket or brace of the pattern is not closed
   */
  public static List<Path> findFiles(Path start, String pattern, Consumer<Path> beforeListing)
      throws IOException {
    List<String> parts = new ArrayList<>();
    for (Path part : Path.of(pattern)) {
      parts.add(part.toString());
    }
    if (parts.getLast().equals("**")) {
      parts.add("*");
    }
    Glob search = new Glob(beforeListing);
    search.walk(start, parts);
    return List.copyOf(search.found);
  }

  private void walk(Path path, List<String> parts) throws IOException {
    if (parts.isEmpty()) {
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(path)) {
        found.add(path);
      }
      return;
    }
    String part = parts.getFirst();
    List<String> rest = parts.subList(1, parts.size());
    if (part.equals("**")) {
      walk(path, rest);
      for (Path child : children(path, "*")) {
        if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
          walk(child, parts);
        }
      }
    } else if (isFilePattern(part)) {
      for (Path child : children(path, part)) {
        walk(child, rest);
      }
    } else {
      if (rest.isEmpty()) {
        announce(path);
      }
      walk(path.resolve(part), rest);
    }
  }

  private List<Path> children(Path folder, String pattern) throws IOException {
    announce(folder);
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder, pattern)) {
      for (Path child : listing) {
        if (pattern.startsWith(".") || !child.getFileName().toString().startsWith(".")) {
          children.add(child);
        }
      }
    } catch (NoSuchFileException | NotDirectoryException noFolder) {
      return List.of();
    } catch (DirectoryIteratorException failed) {
      throw failed.getCause();
    }
    return children;
  }

  /** A watch on a folder's children does not follow a link, so the real folder is given as well. */
  private void announce(Path folder) throws IOException {
    beforeListing.accept(folder);
    if (Files.isDirectory(folder)) {
      beforeListing.accept(folder.toRealPath());
    }
  }
}
