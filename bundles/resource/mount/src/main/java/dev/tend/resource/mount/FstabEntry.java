package dev.tend.resource.mount;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An entry of fstab(5). */
record FstabEntry(
    String device, String point, String type, MountOptions options, int freq, int passno) {
  /** Empty for a comment, and for whatever else is no entry. */
  static Optional<FstabEntry> parse(String line) {
    List<String> fields =
        Stream.of(line.strip().split("[ \t]+", -1)).map(OctalEscapes::decode).toList();
    if (line.strip().startsWith("#") || fields.size() < 2) {
      return Optional.empty();
    }
    String point = fields.get(1).replaceAll("/+", "/").replaceFirst("(?<=.)/$", "");
    String type = fields.size() > 2 ? fields.get(2) : "auto";
    MountOptions options = MountOptions.parse(fields.size() > 3 ? fields.get(3) : "");
    return Optional.of(
        new FstabEntry(fields.get(0), point, type, options, number(fields, 4), number(fields, 5)));
  }

  private static int number(List<String> fields, int index) {
    return index < fields.size() && fields.get(index).matches("\\d{1,9}")
        ? Integer.parseInt(fields.get(index))
        : 0;
  }

  /** A tag such as {@code UUID="x"} means the same without its quotes. */
  String plainDevice() {
    return device.replaceFirst("^([A-Z]+)=\"(.*)\"$", "$1=$2");
  }

  boolean isEquivalentTo(FstabEntry other) {
    return plainDevice().equals(other.plainDevice())
        && point.equals(other.point)
        && type.equals(other.type)
        && options.isEquivalentTo(other.options)
        && freq == other.freq
        && passno == other.passno;
  }

  String text() {
    return Stream.of(device, point, type, options.text(), "" + freq, "" + passno)
        .map(OctalEscapes::encode)
        .collect(joining(" "));
  }
}
