package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.TemplateException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The test {@code version}. Each notation reads a version as a list of numbers, words and further
 * lists, which are then compared in turn.
 */
final class VersionComparison {
  static final String NAMES = "version version_compare";

  private static final int MAX_LENGTH = 1000;
  private static final Pattern ALPHANUMERIC_PART = Pattern.compile("[0-9]+|[A-Za-z]+");
  private static final Pattern LOOSE_PART = Pattern.compile("[0-9]+|[a-z]+|[^0-9a-z.]+");
  private static final Pattern STRICT =
      Pattern.compile("(\\d+)\\.(\\d+)(?:\\.(\\d+))?(?:([ab])(\\d+))?");
  private static final Pattern SEMANTIC =
      Pattern.compile(
          "N\\.N\\.N(?:-([-.\\p{Alnum}]+))?(?:\\+[-.\\p{Alnum}]+)?".replace("N", "(0|[1-9]\\d*)"));
  private static final Pattern PEP_440 =
      Pattern.compile(
          ("v?(?:(?<epoch>\\d+)!)?(?<release>\\d+(?:\\.\\d+)*)"
                  + "(?:S(?<stage>alpha|a|beta|b|preview|pre|c|rc)S(?<pre>\\d*))?"
                  + "(?:(?:-(?=\\d)|S(?:post|rev|r)S)(?<post>\\d*))?(?:SdevS(?<dev>\\d*))?"
                  + "(?:\\+(?<local>[a-z0-9]+(?:[-_.][a-z0-9]+)*))?")
              .replace("S", "[-_.]?"));

  private VersionComparison() {}

  static boolean apply(Invocation call) {
    String other = call.requiredText("version");
    String operator = call.optionalText("operator", "==");
    Object strict = call.unlessNone("strict");
    Object named = call.unlessNone("version_type");
    if (strict != null && named != null) {
      throw new TemplateException("version takes strict or version_type, but not both");
    }
    String type = Dialect.isAnsible() || strict != null ? "loose" : "";
    if (named != null || (strict != null && Conversions.isTrue(strict))) {
      type = named == null ? "strict" : Conversions.toText(named);
    }
    List<Object> mine = read(call.text(), type);
    List<Object> theirs = read(other, type);
    // In a graph's own dialect, a missing part counts as 0.
    while (type.isEmpty() && mine.size() != theirs.size()) {
      (mine.size() < theirs.size() ? mine : theirs).add(BigInteger.ZERO);
    }
    int order = compare(mine, theirs);
    return switch (operator) {
      case "<", "lt" -> order < 0;
      case "<=", "le" -> order <= 0;
      case ">", "gt" -> order > 0;
      case ">=", "ge" -> order >= 0;
      case "==", "=", "eq" -> order == 0;
      case "!=", "<>", "ne" -> order != 0;
      default -> throw new TemplateException("version compares with <, <=, >, >=, == or !=");
    };
  }

  private static List<Object> read(String version, String type) {
    if (version.length() > MAX_LENGTH) {
      throw new TemplateException("a version has at most 1,000 characters");
    }
    List<Object> parts =
        switch (type) {
          case "" -> parts(ALPHANUMERIC_PART, version);
          case "loose" -> parts(LOOSE_PART, version);
          case "strict" -> strict(matched(STRICT, version, "1.2, 1.2.3 or 1.2b1"));
          case "semver", "semantic" -> semantic(matched(SEMANTIC, version, "1.2.3 or 1.2.3-rc.1"));
          case "pep440" ->
              pep440(matched(PEP_440, version.strip().toLowerCase(Locale.ROOT), "1.2 or 1.2rc1"));
          default -> throw new TemplateException("version_type is loose, strict, semver or pep440");
        };
    if (parts.isEmpty()) {
      throw new TemplateException("a version is empty; give one, or test for that first");
    }
    return parts;
  }

  private static Matcher matched(Pattern notation, String version, String examples) {
    Matcher parts = notation.matcher(version);
    if (!parts.matches()) {
      throw new TemplateException("a version of this type looks like " + examples);
    }
    return parts;
  }

  private static List<Object> parts(Pattern part, String version) {
    return new ArrayList<>(
        part.matcher(version)
            .results()
            .map(MatchResult::group)
            .map(VersionComparison::part)
            .toList());
  }

  private static Object part(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      return BigInteger.ZERO;
    }
    return text.matches("[0-9]+") ? new BigInteger(text) : text;
  }

  private static List<Object> strict(Matcher version) {
    String stage = version.group(4) == null ? "final" : version.group(4);
    return List.of(
        part(version.group(1)),
        part(version.group(2)),
        part(version.group(3)),
        stage,
        part(version.group(5)));
  }

  private static List<Object> semantic(Matcher version) {
    String early = version.group(4);
    return List.of(
        part(version.group(1)),
        part(version.group(2)),
        part(version.group(3)),
        early == null ? "final" : "early",
        early == null ? List.of() : parts(Pattern.compile("[^.]+"), early));
  }

  /** Of one release, the order is .dev, a, b, rc, the release itself, and .post. */
  private static List<Object> pep440(Matcher version) {
    List<Object> release = parts(LOOSE_PART, version.group("release"));
    while (!release.isEmpty() && release.getLast().equals(BigInteger.ZERO)) {
      release.removeLast();
    }
    String stage = version.group("stage");
    String post = version.group("post");
    String dev = version.group("dev");
    List<Object> local = new ArrayList<>();
    if (version.group("local") != null) {
      // Here alone, numbers come after words.
      for (Object part : parts(Pattern.compile("[^-_.]+"), version.group("local"))) {
        local.add(List.of(part instanceof String ? BigInteger.ZERO : BigInteger.ONE, part));
      }
    }
    String withoutStage = dev != null && post == null ? "" : "final";
    return List.of(
        part(version.group("epoch")),
        release,
        stage == null ? withoutStage : stage.matches("[ab].*") ? stage.substring(0, 1) : "c",
        part(version.group("pre")),
        post == null ? List.of() : List.of(part(post)),
        dev == null ? List.of("final") : List.of("dev", part(dev)),
        local);
  }

  /** A number comes before a word. */
  private static int compare(Object a, Object b) {
    if (a instanceof List<?> x && b instanceof List<?> y) {
      int order = 0;
      for (int i = 0; order == 0 && i < Math.min(x.size(), y.size()); i++) {
        order = compare(x.get(i), y.get(i));
      }
      return order != 0 ? order : Integer.compare(x.size(), y.size());
    } else if (a instanceof BigInteger x) {
      return b instanceof BigInteger y ? x.compareTo(y) : -1;
    }
    return b instanceof BigInteger ? 1 : a.toString().compareTo(b.toString());
  }
}
