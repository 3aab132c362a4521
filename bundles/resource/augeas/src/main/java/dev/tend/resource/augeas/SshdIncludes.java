package dev.tend.resource.augeas;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Glob;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.PathWatches;
import dev.tend.kit.Presence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds a line in another file that sshd obeys in place of a resource's setting. sshd takes the
 * first value of most keywords, and reads included files where the Include stands.
 */
final class SshdIncludes {
  private static final Path DEFAULT_FOLDER = Path.of("/etc/ssh");
  private static final int MAX_DEPTH = 16;
  private static final Pattern LINE = Pattern.compile("\\s*(\\w+)[\\s=]+(.*?)\\s*");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|(\\S+)");

  /** The keywords for which each line adds to the earlier ones. */
  private static final String CUMULATIVE =
      "acceptenv|(allow|deny)(groups|users)|hostcertificate|hostkey|listenaddress|port|subsystem";

  private record Line(Path file, int number, String keyword, String value, boolean isOwn) {}

  private final Path own;

  /** What the file is about to hold, in place of what it holds now. */
  private final Optional<Bytes> ownText;

  /** The lines outside Match blocks, in the order in which sshd reads them. */
  private final List<Line> lines = new ArrayList<>();

  /** What comes after the resource's file cannot override it, and so is left out. */
  private boolean isPastOwn;

  private SshdIncludes(Path own, Optional<Bytes> ownText) {
    this.own = own;
    this.ownText = ownText;
  }

  static boolean appliesTo(AugeasSpec want) {
    return want.lens().equals("Sshd.lns");
  }

  /** For a drop-in such as sshd_config.d/a.conf, this is sshd_config. */
  private static Path mainFileOf(Path file) {
    Path folder = file.getParent();
    return folder != null && folder.toString().endsWith("sshd_config.d")
        ? Path.of(folder.toString().replaceFirst("\\.d$", ""))
        : file;
  }

  static void watch(Path file, Watches watches) throws IOException {
    Path main = mainFileOf(file);
    watches.path(Path.of(main + ".d"), PathWatches.Scope.TREE);
    if (!main.equals(file)) {
      watches.path(main, PathWatches.Scope.INPUT);
    }
  }

  /** The files that sshd reads first, and that have any of the resource's keywords. */
  static List<Path> earlierFilesWithKeywords(AugeasSpec want) throws Failure {
    List<String> keywords = keywordsOf(want).map(SshdIncludes::canonicalKeyword).toList();
    return of(want, Optional.empty()).lines.stream()
        .filter(it -> !it.isOwn && keywords.contains(it.keyword))
        .map(Line::file)
        .distinct()
        .toList();
  }

  /** Says which setting would not count if the resource's file had this text. */
  static Optional<String> overriding(AugeasSpec want, Bytes text) throws Failure {
    SshdIncludes config = of(want, Optional.of(text));
    return keywordsOf(want).flatMap(keyword -> config.overriding(keyword).stream()).findFirst();
  }

  private static SshdIncludes of(AugeasSpec want, Optional<Bytes> text) throws Failure {
    SshdIncludes config = new SshdIncludes(want.file(), text);
    try {
      config.read(mainFileOf(want.file()), 0);
    } catch (IOException e) {
      throw new Failure("cannot read " + e.getMessage() + ", which sshd includes; run as root");
    }
    return config;
  }

  private static Stream<String> keywordsOf(AugeasSpec want) {
    return want.sets().stream()
        .filter(setting -> setting.state() == Presence.EXISTS)
        .map(setting -> KeywordPaths.steps(setting.path()).getFirst().replaceFirst("\\[.*", ""));
  }

  private Optional<String> overriding(String keyword) {
    List<Line> found =
        lines.stream().filter(it -> it.keyword.equals(canonicalKeyword(keyword))).toList();
    Line ours = found.stream().filter(Line::isOwn).findFirst().orElse(null);
    if (ours == null
        || ours.keyword.matches(CUMULATIVE)
        || found.getFirst().value.equals(ours.value)) {
      return Optional.empty();
    }
    return Optional.of(
        "sshd obeys %s:%d, which it reads first and which gives %s another value; set it in that file, or remove that line"
            .formatted(found.getFirst().file, found.getFirst().number, keyword));
  }

  private static String canonicalKeyword(String keyword) {
    String lower = keyword.toLowerCase(Locale.ROOT);
    return lower.equals("challengeresponseauthentication") ? "kbdinteractiveauthentication" : lower;
  }

  private void read(Path file, int depth) throws IOException {
    if (!isPastOwn) {
      boolean isOwn = isOwn(file);
      read(file, isOwn, depth);
      isPastOwn |= isOwn;
    }
  }

  private void read(Path file, boolean isOwn, int depth) throws IOException {
    Optional<Bytes> coming = ownText.filter(_ -> isOwn);
    if (depth > MAX_DEPTH || !(coming.isPresent() || Files.isRegularFile(file))) {
      return;
    }
    Bytes text = coming.isPresent() ? coming.get() : Bytes.copyOf(Files.readAllBytes(file));
    int number = 0;
    for (String each : text.lossyText().lines().toList()) {
      number++;
      Matcher parts = LINE.matcher(each);
      String keyword = parts.matches() ? canonicalKeyword(parts.group(1)) : "";
      if (keyword.equals("match")) {
        return;
      } else if (keyword.equals("include")) {
        for (Matcher word = WORD.matcher(parts.group(2)); word.find(); ) {
          String pattern = word.group(1) != null ? word.group(1) : word.group(2);
          for (Path included : expand(DEFAULT_FOLDER.resolve(pattern))) {
            read(included, depth + 1);
          }
        }
      } else if (!keyword.isEmpty() && !isPastOwn) {
        lines.add(new Line(file, number, keyword, parts.group(2), isOwn));
      }
    }
  }

  private boolean isOwn(Path file) throws IOException {
    return file.equals(own)
        || (Files.exists(file) && Files.exists(own) && Files.isSameFile(file, own));
  }

  /** The resource's own file counts even before it has been made. */
  private Set<Path> expand(Path pattern) throws IOException {
    if (!pattern.toString().matches(".*[*?\\[].*")) {
      return Set.of(pattern);
    }
    Set<Path> found = new TreeSet<>(Glob.findFiles(Path.of("/"), pattern.toString(), _ -> {}));
    boolean hidden = own.getFileName().toString().startsWith(".");
    if (!hidden && own.getFileSystem().getPathMatcher("glob:" + pattern).matches(own)) {
      found.add(own);
    }
    return found;
  }
}
