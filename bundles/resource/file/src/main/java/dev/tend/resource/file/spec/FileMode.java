package dev.tend.resource.file.spec;

import dev.tend.kit.disk.FileOwnership;
import org.jspecify.annotations.Nullable;

/** Permissions as {@code chmod} writes them. An octal mode sets all 12 bits, on a folder too. */
public final class FileMode {
  public static final int SET_ID = 06000;

  private final String text;
  private final int bits;
  private final @Nullable SymbolicMode symbolic;

  private FileMode(String text, int bits, @Nullable SymbolicMode symbolic) {
    this.text = text;
    this.bits = bits;
    this.symbolic = symbolic;
  }

  /** Reads {@code 644}, {@code 0644}, {@code 0o644} or {@code u=rw,go=r}. */
  public static FileMode parse(String text) {
    if (text.isEmpty()) {
      return new FileMode(text, 0, null);
    }
    if (!Character.isDigit(text.charAt(0))) {
      return new FileMode(text, 0, new SymbolicMode(text));
    }
    int bits = 0;
    for (int at = text.startsWith("0o") && text.length() > 2 ? 2 : 0; at < text.length(); at++) {
      int digit = text.charAt(at) - '0';
      bits = bits * 8 + digit;
      if (digit < 0 || digit > 7 || bits > 07777) {
        throw invalid(text);
      }
    }
    return new FileMode(text, bits, null);
  }

  public static FileMode of(int bits) {
    return new FileMode(FileOwnership.octal(bits), bits, null);
  }

  static IllegalArgumentException invalid(String text) {
    return new IllegalArgumentException(
        "\"" + text + "\" is not a mode; write it in octal, as 0644, or as u=rw,go=r");
  }

  boolean isEmpty() {
    return text.isEmpty();
  }

  public boolean isSymbolic() {
    return symbolic != null;
  }

  /** The bits that an entry should have, given those that it has. */
  public int applyTo(int current, boolean folder, int umask) {
    return symbolic == null ? bits : symbolic.applyTo(current, folder, umask);
  }

  /** The mode for the folders of a tree: whoever may list one may enter it. */
  public FileMode searchable() {
    return symbolic == null ? of(bits | ((bits & 0444) >> 2)) : this;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FileMode that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
