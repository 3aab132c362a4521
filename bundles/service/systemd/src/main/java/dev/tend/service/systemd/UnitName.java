package dev.tend.service.systemd;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** The full name of a unit, such as {@code ssh.service}. It can be the type of a field. */
public record UnitName(String text) {
  private static final Pattern TYPED =
      Pattern.compile(
          ".*\\.(service|socket|target|device|mount|automount|swap|timer|path|slice|scope)");
  private static final Pattern VALID = Pattern.compile("[\\w:.\\\\-]+(@[\\w:.\\\\@-]+)?\\.[a-z]+");
  private static final int LONGEST = 255;

  /** Validates a name, and adds {@code .service} if it has no type. */
  public static UnitName parse(String given) {
    String text = TYPED.matcher(given).matches() ? given : given + ".service";
    if (text.length() > LONGEST || !VALID.matcher(text).matches()) {
      throw new IllegalArgumentException(
          text.matches("[^@]+@\\.[a-z]+")
              ? "a template cannot run; name an instance, as in getty@tty1"
              : "a unit's name has up to 255 letters, digits and :_.-@\\; systemd-escape spells others");
    }
    return new UnitName(text);
  }

  /** The name without its type. */
  public String stem() {
    return text.substring(0, text.lastIndexOf('.'));
  }

  /** Its own name and, for an instance, its template's. */
  List<String> fileNames() {
    int at = text.indexOf('@');
    return at < 0
        ? List.of(text)
        : List.of(text, text.substring(0, at + 1) + text.substring(text.lastIndexOf('.')));
  }

  /** The SysV script from which systemd would generate it. */
  Path initScript() {
    return Path.of("/etc/init.d", text.endsWith(".service") ? stem() : text);
  }

  String objectPath() {
    StringBuilder path = new StringBuilder("/org/freedesktop/systemd1/unit/");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isLetter(c) || (i > 0 && Character.isDigit(c))) {
        path.append(c);
      } else {
        path.append('_').append(HexFormat.of().toHexDigits((byte) c));
      }
    }
    return path.toString();
  }

  @Override
  public String toString() {
    return text;
  }
}
