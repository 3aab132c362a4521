package dev.tend.parts.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A text as a list of lines without their endings. Lines that are left alone keep their bytes, even
 * those that are not UTF-8. New ones end as the first line does.
 */
final class Lines extends AbstractList<String> {
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  /** One character for each byte, with the ending if it has one. */
  private final List<String> raw = new ArrayList<>();

  private final String mark;
  private final String ending;

  Lines(Bytes bytes) {
    String text = new String(bytes.toArray(), ISO_8859_1);
    mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    for (int start = mark.length(); start < text.length(); ) {
      int lineFeed = text.indexOf('\n', start);
      int end = lineFeed < 0 ? text.length() : lineFeed + 1;
      raw.add(text.substring(start, end));
      start = end;
    }
    ending = !raw.isEmpty() && raw.getFirst().endsWith("\r\n") ? "\r\n" : "\n";
  }

  @Override
  public int size() {
    return raw.size();
  }

  @Override
  public String get(int index) {
    String line = raw.get(index);
    int end = line.length() - (line.endsWith("\r\n") ? 2 : line.endsWith("\n") ? 1 : 0);
    return new String(line.substring(0, end).getBytes(ISO_8859_1), UTF_8);
  }

  void insert(int index, String line) {
    raw.add(index, new String(line.getBytes(UTF_8), ISO_8859_1) + ending);
  }

  /** Inserts a line of another text, byte for byte. */
  void insert(int index, Lines other, int line) {
    raw.add(index, other.raw.get(line));
  }

  void drop(List<Integer> indices) {
    Set<Integer> dropped = new HashSet<>(indices);
    List<String> kept =
        IntStream.range(0, size()).filter(at -> !dropped.contains(at)).mapToObj(raw::get).toList();
    raw.clear();
    raw.addAll(kept);
  }

  Bytes bytes() {
    StringBuilder text = new StringBuilder(mark);
    for (int at = 0; at < size(); at++) {
      text.append(raw.get(at));
      if (at < size() - 1 && !raw.get(at).endsWith("\n")) {
        text.append(ending);
      }
    }
    return Bytes.copyOf(text.toString().getBytes(ISO_8859_1));
  }
}
