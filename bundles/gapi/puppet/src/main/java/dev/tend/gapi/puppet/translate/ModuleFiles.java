package dev.tend.gapi.puppet.translate;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.Bytes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what {@code puppet:} URLs name. */
public interface ModuleFiles {
  /** What a URL names. */
  sealed interface Found {}

  /** A file, folder or link on this machine. */
  record Local(Path path) implements Found {}

  /** The content of a regular file on the Puppet server. */
  record Fetched(Bytes content) implements Found {}

  /** Empty if there is no such file. */
  Optional<Found> find(String url) throws Untranslatable, InterruptedException;

  /** Searches as {@code puppet apply} does: only in the first module of that name. */
  static ModuleFiles on(List<Path> modulepath) {
    Pattern form = Pattern.compile("puppet:///modules/([a-z][a-z0-9_]*)(?:/+([^\\x00?#]*))?");
    return url -> {
      Matcher parts = form.matcher(url);
      if (!parts.matches() || (url + "/").contains("/../")) {
        throw new Untranslatable("its source is not a plain puppet:///modules/ URL");
      }
      if (modulepath.isEmpty()) {
        throw new Untranslatable("no modulepath is known for its source");
      }
      return modulepath.stream()
          .map(folder -> folder.resolve(parts.group(1)))
          .filter(Files::isDirectory)
          .findFirst()
          .map(module ->
              module.resolve("files").resolve(Objects.requireNonNullElse(parts.group(2), "")))
          .filter(path -> Files.exists(path, NOFOLLOW_LINKS))
          .map(Local::new);
    };
  }
}
