package dev.tend.gapi.yaml.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The filters for text. */
final class TextFilters {
  private static final Pattern WORD = Pattern.compile("\\w+", Pattern.UNICODE_CHARACTER_CLASS);

  private TextFilters() {}

  static void addTo(Table filters) {
    filters.add("capitalize", call -> PythonText.capitalize(call.text()));
    filters.add("title", call -> PythonText.title(call.text(), "[^-\\s({\\[<]+"));
    filters.add("wordcount", call -> WORD.matcher(call.text()).results().count());
    filters.add(
        "b64encode", call -> Base64.getEncoder().encodeToString(call.text().getBytes(UTF_8)));
    filters.add("b64decode", TextFilters::decodeBase64);
    filters.add("lower", call -> call.text().toLowerCase(Locale.ROOT));
    filters.add("upper", call -> call.text().toUpperCase(Locale.ROOT));
    filters.add("trim", TextFilters::trim);
    filters.add("center", call -> PythonText.center(call.text(), width(call, 80)));
    filters.add("replace", TextFilters::replace);
    filters.add("split", TextFilters::split);
    filters.add("indent", TextFilters::indent);
    filters.add("format", FormatFilter::apply);
    filters.add("quote", call -> quote(call.text()));
    filters.add("urlencode", call -> urlEncode(call.text()));
    filters.add("basename", call -> call.text().substring(call.text().lastIndexOf('/') + 1));
    filters.add("dirname", call -> call.text().replaceFirst("(^/+)?/*[^/]*$", "$1"));
    filters.add("hash", TextFilters::hash);
    RegexFilters.addTo(filters);
  }

  private static Object decodeBase64(Call call) {
    return Bytes.copyOf(Base64.getDecoder().decode(call.text().replaceAll("\\s", "")))
        .text()
        .orElseThrow(() -> new Mistake("b64decode gives no text here; for bytes, use !!binary"));
  }

  private static Object trim(Call call) {
    IntPredicate unwanted = characters(call);
    return PythonText.stripEnd(PythonText.stripStart(call.text(), unwanted), unwanted);
  }

  static IntPredicate characters(Call call) {
    Object given = call.optional("chars", Data.None.NONE);
    return given instanceof Data.None ? PythonText::isSpace : c -> Data.text(given).indexOf(c) >= 0;
  }

  static int width(Call call, long fallback) {
    return width(call.optional("width", fallback));
  }

  private static int width(Object given) {
    long width = Math.max(0, Data.whole(given));
    Data.checkLength(width);
    return (int) width;
  }

  private static Object replace(Call call) {
    String old = call.text("old");
    String fresh = call.text("new");
    if (old.isEmpty()) {
      throw new Mistake("the text that replace should look for is empty");
    }
    long growth =
        (long) StringUtils.countMatches(call.text(), old) * (fresh.length() - old.length());
    Data.checkLength(call.text().length() + growth);
    int count = Math.toIntExact(Data.whole(call.optional("count", -1L)));
    return StringUtils.replace(call.text(), old, fresh, count);
  }

  private static Object split(Call call) {
    Object separator = call.optional("sep", Data.None.NONE);
    int mostSplits = Math.toIntExact(Data.whole(call.optional("maxsplit", -1L)));
    if (separator instanceof Data.None) {
      return PythonText.words(call.text(), mostSplits);
    } else if (Data.text(separator).isEmpty()) {
      throw new Mistake("the separator of split is empty");
    }
    String literally = Pattern.quote(Data.text(separator));
    return List.of(call.text().split(literally, mostSplits < 0 ? -1 : mostSplits + 1));
  }

  private static Object indent(Call call) {
    Object width = call.optional("width", 4L);
    String margin = width instanceof String given ? given : " ".repeat(width(width));
    boolean first = call.flag("first");
    boolean blank = call.flag("blank");
    StringBuilder text = new StringBuilder();
    List<String> lines = PythonText.lines(call.text() + "\n");
    for (int i = 0; i < lines.size(); i++) {
      boolean indented = i == 0 ? first : blank || !lines.get(i).isEmpty();
      Data.append(text, (i == 0 ? "" : "\n") + (indented ? margin : "") + lines.get(i));
    }
    return text.toString();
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
}
