package dev.tend.gapi.yaml.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** The filters for text. */
final class TextFilters {
  private static final List<String> FROM_LIBRARY =
      List.of("capitalize", "title", "wordcount", "b64encode", "b64decode");

  private TextFilters() {}

  static void addTo(Table filters) {
    for (String name : FROM_LIBRARY) {
      filters.add(name, TextFilters::library);
    }
    filters.add("lower", call -> call.text().toLowerCase(Locale.ROOT));
    filters.add("upper", call -> call.text().toUpperCase(Locale.ROOT));
    filters.add("trim", call -> StringUtils.strip(call.text(), characters(call)));
    filters.add("center", call -> StringUtils.center(call.text(), width(call, 80)));
    filters.add("replace", TextFilters::replace);
    filters.add("split", TextFilters::split);
    filters.add("indent", TextFilters::indent);
    filters.add("format", TextFilters::format);
    filters.add("quote", call -> quote(call.text()));
    filters.add("urlencode", call -> urlEncode(call.text()));
    filters.add("basename", call -> call.text().substring(call.text().lastIndexOf('/') + 1));
    filters.add("dirname", call -> call.text().replaceFirst("(^/)?/*[^/]*$", "$1"));
    filters.add("hash", TextFilters::hash);
    filters.add("regex_replace", TextFilters::regexReplace);
    filters.add("regex_search", TextFilters::regexSearch);
  }

  private static Object library(Call call) {
    return call.rendering
        .getContext()
        .getFilter(call.name)
        .filter(call.text(), call.rendering, new Object[0], Map.of());
  }

  static String characters(Call call) {
    return Data.text(call.optional("chars", " \t\n\r\f"));
  }

  static int width(Call call, long fallback) {
    long width = Math.max(0, Data.whole(call.optional("width", fallback)));
    Data.checkLength(width);
    return (int) width;
  }

  private static Object replace(Call call) {
    String old = call.text("old");
    String fresh = call.text("new");
    long growth =
        (long) StringUtils.countMatches(call.text(), old) * (fresh.length() - old.length());
    Data.checkLength(call.text().length() + growth);
    int count = Math.toIntExact(Data.whole(call.optional("count", -1L)));
    return StringUtils.replace(call.text(), old, fresh, count);
  }

  private static Object split(Call call) {
    Object separator = call.optional("sep", Data.None.NONE);
    int parts = 1 + Math.toIntExact(Data.whole(call.optional("maxsplit", -1L)));
    if (separator instanceof Data.None) {
      return List.of(StringUtils.split(call.text(), null, parts));
    }
    String literally = java.util.regex.Pattern.quote(Data.text(separator));
    return List.of(call.text().split(literally, parts > 0 ? parts : -1));
  }

  private static Object indent(Call call) {
    String margin = " ".repeat(width(call, 4));
    boolean first = call.flag("first");
    boolean blank = call.flag("blank");
    StringBuilder text = new StringBuilder();
    String[] lines = call.text().split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      boolean indented = i == 0 ? first : blank || !lines[i].isEmpty();
      Data.append(text, (i == 0 ? "" : "\n") + (indented ? margin : "") + lines[i]);
    }
    return text.toString();
  }

  /** Java's formats are all but Python's. Each value is given the type that its format wants. */
  private static Object format(Call call) {
    Matcher field = Pattern.compile("%[-+ 0#]*(\\d{0,4})(\\.\\d{1,4})?(.?)").matcher(call.text());
    StringBuilder text = new StringBuilder();
    int copied = 0;
    while (field.find()) {
      Object value =
          switch (field.group(3)) {
            case "%" -> "";
            case "s" -> Data.print(call.required("value"));
            case "d", "o", "x", "X" -> Data.number(call.required("value")).longValue();
            case "f", "e" -> Data.number(call.required("value")).doubleValue();
            default -> throw new Mistake("format knows the conversions s, d, o, x, f and e");
          };
      text.append(call.text(), copied, field.start());
      Data.append(text, String.format(Locale.ROOT, field.group(), value));
      copied = field.end();
    }
    return text + call.text().substring(copied);
  }

  /** Makes one word for a POSIX shell. */
  private static String quote(String text) {
    return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\"'\"'") + "'";
  }

  private static String urlEncode(String text) {
    return StringUtils.replaceEach(
        URLEncoder.encode(text, UTF_8),
        new String[] {"+", "*", "%7E", "%2F"},
        new String[] {"%20", "%2A", "~", "/"});
  }

  private static Object hash(Call call) {
    String algorithm = Data.text(call.optional("hashtype", "sha1")).replaceFirst("^sha", "SHA-");
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      return HexFormat.of().formatHex(digest.digest(call.text().getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException unknown) {
      throw new Mistake("hash knows md5, sha1, sha256, sha384 and sha512");
    }
  }

  /** RE2 takes time in proportion to the text, whatever the pattern. */
  static Matcher matcher(Call call, String pattern) {
    int flags =
        (call.flag("ignorecase") ? Pattern.CASE_INSENSITIVE : 0)
            | (call.flag("multiline") ? Pattern.MULTILINE : 0);
    try {
      return Pattern.compile(pattern, flags).matcher(call.text());
    } catch (PatternSyntaxException malformed) {
      throw new Mistake(call.name + " needs a valid RE2 pattern, which has no look-arounds");
    }
  }

  private static Object regexReplace(Call call) {
    String pattern = call.text("pattern");
    String replacement = Data.text(call.optional("replacement", ""));
    Matcher match = matcher(call, pattern);
    StringBuilder text = new StringBuilder();
    int copied = 0;
    while (match.find()) {
      text.append(call.text(), copied, match.start());
      expand(replacement, match, text);
      copied = match.end();
    }
    return text + call.text().substring(copied);
  }

  /** Writes a replacement, in which {@code \1} stands for the first group. */
  private static void expand(String replacement, Matcher match, StringBuilder text) {
    for (int i = 0; i < replacement.length(); i++) {
      char next = replacement.charAt(i);
      char after = i + 1 < replacement.length() ? replacement.charAt(i + 1) : ' ';
      if (next == '\\' && after >= '0' && after <= '9') {
        Data.append(text, StringUtils.defaultString(match.group(after - '0')));
        i++;
      } else {
        Data.append(text, String.valueOf(next));
        i += next == '\\' && after == '\\' ? 1 : 0;
      }
    }
  }

  private static Object regexSearch(Call call) {
    Matcher match = matcher(call, call.text("pattern"));
    return match.find() ? match.group() : Data.None.NONE;
  }
}
