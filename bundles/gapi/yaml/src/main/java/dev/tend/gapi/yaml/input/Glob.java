package dev.tend.gapi.yaml.input;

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

/** Expands a pattern as a shell does, and watches each folder where a match could turn up. */
public final class Glob {
  private final Watched folders;
  private final SortedSet<Path> matches = new TreeSet<>();

  Glob(Watched folders) {
    this.folders = folders;
  }

  public static boolean isPattern(String text) {
    return text.contains("*") || text.contains("?") || text.contains("[") || text.contains("{");
  }

  List<Path> expand(Path start, String pattern) throws IOException {
    List<String> steps = new ArrayList<>();
    for (Path step : Path.of(pattern)) {
      steps.add(step.toString());
    }
    if (steps.getLast().equals("**")) {
      steps.add("*");
    }
    walk(start, steps);
    return List.copyOf(matches);
  }

  private void walk(Path path, List<String> steps) throws IOException {
    if (steps.isEmpty()) {
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(path)) {
        matches.add(path);
      }
      return;
    }
    String step = steps.getFirst();
    List<String> rest = steps.subList(1, steps.size());
    if (step.equals("**")) {
      walk(path, rest);
      for (Path child : children(path, "*")) {
        if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
          walk(child, steps);
        }
      }
    } else if (isPattern(step)) {
      for (Path child : children(path, step)) {
        walk(child, rest);
      }
    } else {
      if (rest.isEmpty()) {
        watch(path);
      }
      walk(path.resolve(step), rest);
    }
  }

  /** Leaves out hidden names, such as editors' lock files, unless the pattern asks for them. */
  private List<Path> children(Path folder, String pattern) throws IOException {
    watch(folder);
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

  /** A watch on children does not follow a link, so the folder behind one is watched as well. */
  private void watch(Path folder) throws IOException {
    folders.add(folder);
    if (Files.isDirectory(folder)) {
      folders.add(folder.toRealPath());
    }
  }
}
