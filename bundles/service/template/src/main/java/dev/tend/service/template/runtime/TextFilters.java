package dev.tend.service.template.runtime;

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

/** The filters for text. */
final class TextFilters {
  private static final Pattern WORD = Pattern.compile("\\w+", Pattern.UNICODE_CHARACTER_CLASS);

  private TextFilters() {}

  static void addTo(BuiltinTable filters) {
    filters.add("capitalize", call -> PythonText.capitalize(call.text()));
    filters.add("title", call -> PythonText.title(call.text(), "[^-\\s({\\[<]+"));
    filters.add("wordcount", call -> WORD.matcher(call.text()).results().count());
    filters.add(
        "b64encode", call -> Base64.getEncoder().encodeToString(call.text().getBytes(UTF_8)));
    filters.add("b64decode", TextFilters::decodeBase64);
    filters.add("lower", call -> call.text().toLowerCase(Locale.ROOT));
    filters.add("upper", call -> call.text().toUpperCase(Locale.ROOT));
    filters.add("trim", TextFilters::trim);
    filters.add(
        "center", call -> PythonText.center(call.text(), width(call.optional("width", 80L))));
    filters.add("replace", TextFilters::replace);
    filters.add("split", TextFilters::split);
    filters.add("indent", TextFilters::indent);
    filters.add("format", FormatFilter::apply);
    filters.add("quote", call -> quote(call.text()));
    filters.add("urlencode", call -> urlEncode(call.text()));
    filters.add("basename", call -> call.text().substring(call.text().lastIndexOf('/') + 1));
    filters.add("dirname", call -> call.text().replaceFirst("(^/+)?/*[^/]*$", "$1"));
    filters.add("hash", TextFilters::hash);
  }

  private static Object decodeBase64(Invocation call) {
    return Bytes.copyOf(Base64.getDecoder().decode(call.text().replaceAll("\\s", "")))
        .text()
        .orElseThrow(
            () -> new TemplateException("b64decode gives no text here; for bytes, use !!binary"));
  }

  private static Object trim(Invocation call) {
    IntPredicate unwanted = characters(call);
    return PythonText.stripEnd(PythonText.stripStart(call.text(), unwanted), unwanted);
  }

  static IntPredicate characters(Invocation call) {
    Object given = call.optional("chars", NoneValue.NONE);
    return given instanceof NoneValue
        ? PythonText::isSpace
        : c -> Conversions.toText(given).indexOf(c) >= 0;
  }

  static int width(Object given) {
    long width = Math.max(0, Conversions.toLong(given));
    SizeLimits.checkTextLength(width);
    return (int) width;
  }

  private static Object replace(Invocation call) {
    String old = call.requiredText("old");
    String replacement = call.requiredText("new");
    if (old.isEmpty()) {
      throw new TemplateException("the text that replace should look for is empty");
    }
    int count = Math.toIntExact(call.optionalLong("count", -1));
    String subject = call.text();
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (int at; count != 0 && (at = subject.indexOf(old, copied)) >= 0; count--) {
      SizeLimits.append(text.append(subject, copied, at), replacement);
      copied = at + old.length();
    }
    return text + subject.substring(copied);
  }

  private static Object split(Invocation call) {
    Object separator = call.optional("sep", NoneValue.NONE);
    int maxSplits = Math.toIntExact(call.optionalLong("maxsplit", -1));
    if (separator instanceof NoneValue) {
      return PythonText.words(call.text(), maxSplits);
    } else if (Conversions.toText(separator).isEmpty()) {
      throw new TemplateException("the separator of split is empty");
    }
    String literally = Pattern.quote(Conversions.toText(separator));
    return List.of(call.text().split(literally, maxSplits < 0 ? -1 : maxSplits + 1));
  }

  private static Object indent(Invocation call) {
    Object width = call.optional("width", 4L);
    String margin = width instanceof String given ? given : " ".repeat(width(width));
    boolean first = call.flag("first");
    boolean blank = call.flag("blank");
    StringBuilder text = new StringBuilder();
    List<String> lines = PythonText.lines(call.text() + "\n");
    for (int i = 0; i < lines.size(); i++) {
      boolean indented = i == 0 ? first : blank || !lines.get(i).isEmpty();
      SizeLimits.append(text, (i == 0 ? "" : "\n") + (indented ? margin : "") + lines.get(i));
    }
    return text.toString();
  }

  /** Makes one word for a POSIX shell. */
  private static String quote(String text) {
    return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\"'\"'") + "'";
  }

  private static String urlEncode(String text) {
    return URLEncoder.encode(text, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~")
        .replace("%2F", "/");
  }

  private static Object hash(Invocation call) {
    String algorithm = call.optionalText("hashtype", "sha1").replaceFirst("^sha", "SHA-");
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      return HexFormat.of().formatHex(digest.digest(call.text().getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException unknown) {
      throw new TemplateException("hash knows md5, sha1, sha256, sha384 and sha512");
    }
  }
}
