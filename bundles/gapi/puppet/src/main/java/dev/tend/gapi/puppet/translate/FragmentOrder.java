package dev.tend.gapi.puppet.translate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The order of a concat's fragments: by their {@code order}, and then by their names. */
final class FragmentOrder {
  private static final Pattern DIGITS = Pattern.compile("[0-9]+");

  /** A fragment's order or name. Ruby compares text by its bytes. */
  private record Word(Optional<BigInteger> number, String text) implements Comparable<Word> {
    static Word of(String text, boolean numeric) {
      boolean isNumber = numeric && DIGITS.matcher(text).matches();
      return new Word(isNumber ? Optional.of(new BigInteger(text)) : Optional.empty(), text);
    }

    boolean isLike(Word other) {
      return number.isPresent() == other.number.isPresent();
    }

    @Override
    public int compareTo(Word other) {
      if (!isLike(other)) {
        return number.isPresent() ? -1 : 1;
      }
      return number.isPresent()
          ? number.get().compareTo(other.number.orElseThrow())
          : Arrays.compareUnsigned(text.getBytes(UTF_8), other.text.getBytes(UTF_8));
    }
  }

  private record Key(Word order, Word name, CatalogItem fragment) {}

  private FragmentOrder() {}

  static List<CatalogItem> sort(Collection<CatalogItem> fragments, boolean numeric)
      throws Untranslatable {
    List<Key> keys = new ArrayList<>();
    for (CatalogItem fragment : fragments) {
      keys.add(keyOf(fragment, numeric));
    }
    keys.sort(Comparator.comparing(Key::order).thenComparing(Key::name));
    for (int i = 1; i < keys.size(); i++) {
      requireOrdered(keys.get(i - 1), keys.get(i));
    }
    return keys.stream().map(Key::fragment).toList();
  }

  /** The module joins order and name and splits them again, which matters for underscores. */
  private static Key keyOf(CatalogItem fragment, boolean numeric) throws Untranslatable {
    String order;
    try {
      order = new AttributeReader(fragment).text("order").orElse("10");
    } catch (Untranslatable e) {
      throw new Untranslatable("for " + fragment + ", " + e.getMessage());
    }
    String[] halves = (order + "___" + fragment.name("name")).split(numeric ? "___" : "__", 2);
    return new Key(Word.of(halves[0], numeric), Word.of(halves[1], numeric), fragment);
  }

  /** Ruby cannot compare a number with text, and does not define the order of equal keys. */
  private static void requireOrdered(Key first, Key second) throws Untranslatable {
    boolean tied = first.order.compareTo(second.order) == 0;
    Word one = tied ? first.name : first.order;
    Word other = tied ? second.name : second.order;
    if (!one.isLike(other) || one.compareTo(other) == 0) {
      throw new Untranslatable(
          "a numeric order cannot rank " + first.fragment + " and " + second.fragment);
    }
  }
}
