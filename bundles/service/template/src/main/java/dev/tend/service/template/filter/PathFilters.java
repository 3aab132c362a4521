package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The filters that take paths apart and join them, as text. They never look at a disk. */
final class PathFilters {
  static final String NAMES =
      "basename dirname splitext path_join normpath relpath commonpath"
          + " win_basename win_dirname win_splitdrive";

  /** A letter and a colon, or a network share. */
  private static final Pattern DRIVE =
      Pattern.compile("(?s)[/\\\\]{2}[^/\\\\]*+(?:[/\\\\][^/\\\\]*+)?|.:|");

  private PathFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "basename" -> call.strictText().substring(nameStart(call.strictText(), "/"));
      case "dirname" -> directory(call.strictText(), "/");
      case "splitext" -> splitExtension(call.strictText());
      case "path_join" -> join(call);
      case "normpath" -> normalize(call.strictText());
      case "relpath" -> relative(call.strictText(), call.optionalText("start", "."));
      case "commonpath" -> common(call);
      case "win_basename", "win_dirname", "win_splitdrive" -> onWindows(call);
      default -> throw new AssertionError(call.name());
    };
  }

  private static int nameStart(String path, String separators) {
    return PythonText.stripEnd(path, c -> separators.indexOf(c) < 0).length();
  }

  private static String directory(String path, String separators) {
    String head = path.substring(0, nameStart(path, separators));
    String trimmed = PythonText.stripEnd(head, c -> separators.indexOf(c) >= 0);
    return trimmed.isEmpty() ? head : trimmed;
  }

  /** The dots that start a name begin no extension. */
  private static Object splitExtension(String path) {
    String name = PythonText.stripStart(path.substring(nameStart(path, "/")), c -> c == '.');
    int dot = name.contains(".") ? path.lastIndexOf('.') : path.length();
    return new Tuple(List.of(path.substring(0, dot), path.substring(dot)));
  }

  private static String join(Invocation call) {
    StringBuilder path = new StringBuilder();
    for (Object item : call.subject() instanceof List ? call.items() : List.of(call.strictText())) {
      String part = Conversions.toText(item);
      if (part.startsWith("/")) {
        path.setLength(0);
      } else if (!path.isEmpty() && path.charAt(path.length() - 1) != '/') {
        path.append('/');
      }
      SizeLimits.append(path, part);
    }
    return path.toString();
  }

  private static List<String> names(String path, boolean resolveParents) {
    List<String> names = new ArrayList<>();
    for (String name : path.split("/", -1)) {
      boolean goesUp = resolveParents && name.equals("..");
      if (goesUp && !names.isEmpty() && !names.getLast().equals("..")) {
        names.removeLast();
      } else if (!name.isEmpty() && !name.equals(".") && !(goesUp && path.startsWith("/"))) {
        names.add(name);
      }
    }
    return names;
  }

  private static String normalize(String path) {
    // POSIX leaves the meaning of exactly two leading slashes open, so Python keeps them.
    boolean twoSlashes = path.startsWith("//") && !path.startsWith("///");
    String root = twoSlashes ? "//" : path.startsWith("/") ? "/" : "";
    String normal = root + String.join("/", names(path, true));
    return normal.isEmpty() ? "." : normal;
  }

  private static String relative(String path, String start) {
    List<String> to = names(path, true);
    List<String> from = names(start, true);
    int shared = sharedLength(to, from);
    if (path.isEmpty()
        || path.startsWith("/") != start.startsWith("/")
        || from.subList(shared, from.size()).contains("..")) {
      throw new TemplateException(
          "this relpath would depend on the working directory; give it two absolute paths");
    }
    String down = String.join("/", to.subList(shared, to.size()));
    return normalize("../".repeat(from.size() - shared) + down);
  }

  private static String common(Invocation call) {
    List<Object> paths = call.items();
    String first = Conversions.toText(ListFilters.first(paths));
    List<String> shared = names(first, false);
    for (Object item : paths) {
      String path = Conversions.toText(item);
      call.state().countResult(path);
      if (path.startsWith("/") != first.startsWith("/")) {
        throw new TemplateException("commonpath cannot mix absolute and relative paths");
      }
      shared.subList(sharedLength(shared, names(path, false)), shared.size()).clear();
    }
    return (first.startsWith("/") ? "/" : "") + String.join("/", shared);
  }

  private static int sharedLength(List<String> a, List<String> b) {
    int shared = 0;
    while (shared < Math.min(a.size(), b.size()) && a.get(shared).equals(b.get(shared))) {
      shared++;
    }
    return shared;
  }

  private static Object onWindows(Invocation call) {
    Matcher start = DRIVE.matcher(call.strictText());
    String drive = start.lookingAt() ? start.group() : "";
    String rest = call.strictText().substring(drive.length());
    return switch (call.name()) {
      case "win_basename" -> rest.substring(nameStart(rest, "/\\"));
      case "win_dirname" -> drive + directory(rest, "/\\");
      default -> new Tuple(List.of(drive, rest));
    };
  }
}
