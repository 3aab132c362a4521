package dev.tend.kit.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;

/**
 * A text as a list of lines without their endings. Lines that are left alone keep their bytes, even
 * those that are not UTF-8. New ones end as the first line does.
 */
final class TextLines extends AbstractList<String> implements RandomAccess {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

  /** A line with its ending, if it has one. It is not copied, since most lines are only read. */
  @SuppressWarnings("ArrayRecordComponent") // Slices are never compared.
  private record Slice(byte[] text, int start, int end) {
    @SuppressWarnings("ReferenceEquality") // They must lie in the very same array.
    boolean follows(Slice other) {
      return text == other.text && start == other.end;
    }

    int endingLength() {
      if (text[end - 1] != '\n') {
        return 0;
      }
      return end - start > 1 && text[end - 2] == '\r' ? 2 : 1;
    }
  }

  private final List<Slice> slices = new ArrayList<>();
  private final int markLength;
  private final String ending;

  TextLines(Bytes bytes) {
    byte[] text = bytes.toArray();
    boolean marked = text.length >= 3 && Arrays.equals(text, 0, 3, BYTE_ORDER_MARK, 0, 3);
    markLength = marked ? 3 : 0;
    int start = markLength;
    for (int at = start; at < text.length; at++) {
      if (text[at] == '\n' || at == text.length - 1) {
        slices.add(new Slice(text, start, at + 1));
        start = at + 1;
      }
    }
    ending = !slices.isEmpty() && slices.getFirst().endingLength() == 2 ? "\r\n" : "\n";
  }

  @Override
  public int size() {
    return slices.size();
  }

  @Override
  public String get(int index) {
    Slice line = slices.get(index);
    return new String(line.text, line.start, line.end - line.start - line.endingLength(), UTF_8);
  }

  void insert(int index, String line) {
    byte[] text = (line + ending).getBytes(UTF_8);
    slices.add(index, new Slice(text, 0, text.length));
  }

  /** Inserts a line of another text, byte for byte. */
  void insert(int index, TextLines other, int line) {
    slices.add(index, other.slices.get(line));
  }

  /** Removes the lines at these indices, which must be in ascending order. */
  void removeAt(List<Integer> indices) {
    int kept = 0;
    int next = 0;
    for (int at = 0; at < size(); at++) {
      if (next < indices.size() && indices.get(next) == at) {
        next++;
      } else {
        slices.set(kept++, slices.get(at));
      }
    }
    slices.subList(kept, size()).clear();
  }

  Bytes bytes() {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    text.write(BYTE_ORDER_MARK, 0, markLength);
    for (int at = 0; at < size(); at++) {
      Slice first = slices.get(at);
      Slice last = first;
      // Lines that still lie side by side are copied at once.
      while (at + 1 < size() && slices.get(at + 1).follows(last)) {
        last = slices.get(++at);
      }
      text.write(first.text, first.start, last.end - first.start);
      if (at < size() - 1 && last.endingLength() == 0) {
        text.writeBytes(ending.getBytes(UTF_8));
      }
    }
    return Bytes.copyOf(text.toByteArray());
  }
}
