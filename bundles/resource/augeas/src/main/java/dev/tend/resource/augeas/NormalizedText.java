package dev.tend.resource.augeas;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tend.api.Bytes;

/**
 * A text without what lenses cannot read: a byte order mark, CRLF, and a last line with no ending.
 * {@link #restore} puts those back. Each character stands for one byte.
 */
record NormalizedText(String byteOrderMark, boolean crlf, String unterminatedLine, String text) {
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  static NormalizedText of(Bytes bytes) {
    String text = new String(bytes.toArray(), ISO_8859_1);
    String mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    boolean crlf = text.contains("\r\n") && !text.replace("\r\n", "").contains("\n");
    String plain = (crlf ? text.replace("\r\n", "\n") : text).substring(mark.length());
    String openLine = plain.substring(plain.lastIndexOf('\n') + 1);
    return new NormalizedText(mark, crlf, openLine, openLine.isEmpty() ? plain : plain + "\n");
  }

  Bytes restore(String text) {
    boolean stillOpen =
        !unterminatedLine.isEmpty() && ("\n" + text).endsWith("\n" + unterminatedLine + "\n");
    String cut = stillOpen ? text.substring(0, text.length() - 1) : text;
    return Bytes.copyOf(
        (byteOrderMark + (crlf ? cut.replace("\n", "\r\n") : cut)).getBytes(ISO_8859_1));
  }
}
