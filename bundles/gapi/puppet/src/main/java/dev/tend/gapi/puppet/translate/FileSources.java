package dev.tend.gapi.puppet.translate;

import dev.tend.api.Bytes;
import dev.tend.kit.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out which of a resource's sources counts, and what it is. */
public final class FileSources {
  /** One source. It is fixed if it comes with the Puppet code. */
  sealed interface Source {}

  record Regular(Path path, boolean fixed) implements Source {}

  record Folder(Path path) implements Source {}

  record Link(String target) implements Source {}

  record Served(Bytes content) implements Source {}

  /** A path on this machine, which an earlier resource may yet make. */
  record Missing(Path path) implements Source {}

  private static final Pattern FILE_URL = Pattern.compile("file:(?://)?(/(?!/)[^%?#]*)");

  private final ManagedPaths paths;
  private final ModuleFiles modules;

  FileSources(ManagedPaths paths, ModuleFiles modules) {
    this.paths = paths;
    this.modules = modules;
  }

  /** The real paths of those of a resource's sources that are on this machine now. */
  public static List<String> localPaths(CatalogItem item, ModuleFiles modules)
      throws InterruptedException {
    List<String> sources = new ArrayList<>(item.parameters().list("source", String.class));
    sources.add(item.parameters().text("source"));
    List<String> found = new ArrayList<>();
    for (String source : item.isSensitive("source") ? List.<String>of() : sources) {
      try {
        if (!source.startsWith("puppet:")) {
          found.add(localPath(source).toRealPath().toString());
        } else if (modules.find(source).orElse(null) instanceof ModuleFiles.Local(Path path)) {
          found.add(path.toRealPath().toString());
        }
      } catch (Untranslatable | IOException _) {
        // It is a URL, or missing, or only Puppet knows where it is.
      }
    }
    return found;
  }

  /** Chooses the first source that exists. */
  Source choose(List<String> sources) throws Untranslatable, InterruptedException {
    for (int i = 0; i < sources.size(); i++) {
      String source = sources.get(i).replaceFirst("(?<=[^/])/+$", "");
      Optional<Source> found =
          source.startsWith("puppet:")
              ? inModule(source)
              : onMachine(localPath(source), i == sources.size() - 1);
      if (found.isPresent()) {
        return found.get();
      }
    }
    throw new Untranslatable("its source does not exist");
  }

  private Optional<Source> inModule(String url) throws Untranslatable, InterruptedException {
    return switch (modules.find(url).orElse(null)) {
      case null -> Optional.empty();
      case ModuleFiles.Fetched(Bytes content) -> Optional.of(new Served(content));
      case ModuleFiles.Local(Path path) -> classify(path, true);
    };
  }

  private Optional<Source> onMachine(Path path, boolean isLast) throws Untranslatable {
    CatalogItem owner = paths.ownerOf(path).orElse(null);
    if (owner != null) {
      return Optional.of(madeBy(owner, path));
    }
    Optional<Source> found = classify(path, false);
    if (found.isEmpty() && isLast) {
      return Optional.of(new Missing(path));
    }
    if ((found.isEmpty() || found.get() instanceof Link) && paths.mayChange(path)) {
      throw undecided(path);
    }
    return found;
  }

  private static Source madeBy(CatalogItem owner, Path path) throws Untranslatable {
    JsonObject declared = owner.parameters();
    String ensure = declared.text("ensure");
    boolean regular =
        owner.is("Concat_file")
            ? !ensure.equals("absent")
            : ensure.equals("file")
                || (declared.has("content") && (ensure.isEmpty() || ensure.equals("present")));
    if (regular) {
      return new Regular(path, false);
    } else if (ensure.equals("directory")) {
      return new Folder(path);
    }
    throw undecided(path);
  }

  private static Untranslatable undecided(Path path) {
    return new Untranslatable("another resource may decide what its source " + path + " is");
  }

  private static Optional<Source> classify(Path path, boolean fixed) throws Untranslatable {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    try {
      if (Files.isSymbolicLink(path)) {
        return Optional.of(new Link(Files.readSymbolicLink(path).toString()));
      }
      // Code is often linked into place by its author, whose links the file kind would not follow.
      Path real = fixed ? path.toRealPath() : path;
      if (Files.isDirectory(real)) {
        return Optional.of(new Folder(real));
      } else if (Files.isRegularFile(real)) {
        return Optional.of(new Regular(real, fixed));
      }
    } catch (IOException e) {
      throw new Untranslatable("its source " + path + " cannot be read");
    }
    throw new Untranslatable("its source " + path + " is a special file");
  }

  /** The messages leave the source out, since a URL may hold a password. */
  private static Path localPath(String source) throws Untranslatable {
    Matcher url = FILE_URL.matcher(source);
    String path = url.matches() ? url.group(1) : source;
    if (!path.startsWith("/") || path.contains("\0") || (path + "/").contains("/../")) {
      throw new Untranslatable(
          "its source is neither in a module nor a plain path on this machine");
    }
    try {
      return Path.of(path).normalize();
    } catch (InvalidPathException e) {
      throw new Untranslatable("its source is not a valid path");
    }
  }
}
