package dev.tend.resource.file.record;

import java.util.Locale;

/**
 * What the ledger keeps of an entry. This is a stored format: a key is an aspect's name, and for an
 * entry of a tree a colon and its path from the top. A change of meaning needs a new name.
 *
 * <p>In the prior state a value is text. In what a change leaves it is a list of two: the new
 * value, and the old one, which is still there if Tend is killed before the change is made.
 */
public enum RecordedAspect {
  /** See {@link EntrySignature}. A file's backup has the same key. */
  CONTENT,
  TYPE,
  MODE,
  OWNER,
  GROUP,
  /** See {@link StoredExtendedAttributes}. */
  ATTRIBUTES,
  /**
   * The digest of a file with set-id bits or capabilities. An undo gives those back to no other
   * content.
   */
  PROGRAM,
  /** How many of the folders above were missing. */
  PARENTS,
  /** Present if some changes to the tree were not recorded. */
  PARTIAL;

  /** In what a change leaves: an undo puts the attribute back, whatever its value is then. */
  public static final String ANY = "any";

  private final String word = name().toLowerCase(Locale.ROOT);

  public String key(String relative) {
    return relative.isEmpty() ? word : word + ":" + escape(relative);
  }

  static String relativeOf(String key) {
    int colon = key.indexOf(':');
    return colon < 0 ? "" : unescape(key.substring(colon + 1));
  }

  /** A byte of a name that is not UTF-8 is a lone surrogate, which could not be stored. */
  static String escape(String name) {
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < name.length(); at += Character.charCount(name.codePointAt(at))) {
      int point = name.codePointAt(at);
      if (point == '%' || (point >= 0xdc80 && point <= 0xdcff)) {
        text.append('%').append(Integer.toHexString(point & 0xff));
      } else {
        text.appendCodePoint(point);
      }
    }
    return text.toString();
  }

  static String unescape(String text) {
    StringBuilder name = new StringBuilder();
    int from = 0;
    for (int at = text.indexOf('%'); at >= 0; at = text.indexOf('%', from)) {
      int value = Integer.parseInt(text, at + 1, at + 3, 16);
      name.append(text, from, at).append((char) (value < 0x80 ? value : 0xdc00 | value));
      from = at + 3;
    }
    return name.append(text, from, text.length()).toString();
  }
}
