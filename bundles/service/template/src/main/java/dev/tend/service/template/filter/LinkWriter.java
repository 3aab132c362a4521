package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.SizeLimits;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The filter {@code urlize}, which escapes text and turns the addresses in it into links. */
record LinkWriter(long maxLabelLength, String attributes, List<String> otherSchemes) {
  private static final int MAX_ADDRESS_LENGTH = 2000;
  private static final Pattern WORD = Pattern.compile("(?U)\\S+");
  private static final Pattern IN_PUNCTUATION =
      Pattern.compile("((?:\\(|&lt;)*+)(.*?)((?:[).,]|&gt;)*+)");
  private static final Pattern WEB_ADDRESS =
      Pattern.compile(
          "(?iU)((https?://|www\\.)([\\w%-]+\\.)*([a-z]{2,63}|xn--[\\w%]{2,59})"
              + "|([\\w%-]{2,63}\\.)+(com|net|int|edu|gov|org|info|mil)"
              + "|https?://(\\d{1,3}(\\.\\d{1,3}){3}|\\[([\\da-f]{0,4}:){2}([\\da-f]{0,4}:?){1,6}]))"
              + "(:\\d{1,5})?([/?#].*)?");
  private static final Pattern MAIL_ADDRESS = Pattern.compile("(?U).+@\\w[\\w.-]*\\.\\w+");

  static String urlize(Invocation call) {
    Object limit = call.unlessNone("trim_url_limit");
    Set<String> relations = new TreeSet<>(Set.of("noopener"));
    if (call.flag("nofollow")) {
      relations.add("nofollow");
    }
    Object target = call.unlessNone("target");
    Object rel = call.unlessNone("rel");
    relations.addAll(PythonText.words(rel == null ? "" : Conversions.toText(rel), -1));
    Object schemes = call.unlessNone("extra_schemes");
    LinkWriter writer =
        new LinkWriter(
            limit == null ? Long.MAX_VALUE : Conversions.toLong(limit),
            attribute("rel", String.join(" ", relations))
                + attribute("target", target == null ? "" : Conversions.toText(target)),
            call.itemsOf(schemes == null ? List.of() : schemes).stream()
                .map(Conversions::toText)
                .toList());
    String escaped =
        call.state().isMarkup(call.subject()) ? call.text() : HtmlFilters.escape(call.printed());
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Matcher word = WORD.matcher(escaped); word.find(); copied = word.end()) {
      long length = (long) word.end() - word.start();
      text.append(escaped, copied, word.start());
      // At worst, the patterns take time by the square of the word's length.
      call.state().countSteps(1 + (length > MAX_ADDRESS_LENGTH ? 0 : length * length / 100));
      SizeLimits.append(
          text, length > MAX_ADDRESS_LENGTH ? word.group() : writer.word(word.group()));
    }
    return text + escaped.substring(copied);
  }

  private static String attribute(String name, String value) {
    return value.isEmpty() ? "" : " " + name + "=\"" + HtmlFilters.escape(value) + '"';
  }

  /** Punctuation around an address stays outside the link, but for a bracket that it opens. */
  private String word(String word) {
    Matcher parts = IN_PUNCTUATION.matcher(word);
    if (!parts.matches()) {
      return word;
    }
    int start = parts.start(2);
    int end = parts.end(2);
    for (List<String> pair : List.of(List.of("(", ")"), List.of("&lt;", "&gt;"))) {
      int opened = occurrences(word.substring(start, end), pair.getFirst());
      if (opened > occurrences(word.substring(start, end), pair.getLast())) {
        for (int at; opened > 0 && (at = word.indexOf(pair.getLast(), end)) >= 0; opened--) {
          end = at + pair.getLast().length();
        }
      }
    }
    return word.substring(0, start) + link(word.substring(start, end)) + word.substring(end);
  }

  private static int occurrences(String text, String part) {
    return (text.length() - text.replace(part, "").length()) / part.length();
  }

  private String link(String address) {
    if (WEB_ADDRESS.matcher(address).matches()) {
      String scheme = address.matches("https?://.*") ? "" : "https://";
      boolean cut = PythonText.length(address) > maxLabelLength;
      String label = cut ? PythonText.slice(address, 0, (int) maxLabelLength) + "..." : address;
      return anchor(scheme + address, attributes, label);
    }
    String mail = address.replaceFirst("^mailto:", "");
    if (MAIL_ADDRESS.matcher(mail).matches()
        && (!mail.equals(address) || !(mail.startsWith("www.") || mail.contains(":")))) {
      return anchor("mailto:" + mail, "", mail);
    }
    return otherSchemes.stream().anyMatch(it -> address.startsWith(it) && !address.equals(it))
        ? anchor(address, attributes, address)
        : address;
  }

  private static String anchor(String address, String attributes, String label) {
    return "<a href=\"" + address + '"' + attributes + ">" + label + "</a>";
  }
}
