package dev.tend.resource.mount;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Mount options in the order written, each {@code flag} or {@code key=value}. */
record MountOptions(List<String> all) {
  /** The kernel shows these whenever they are in force. */
  private static final String SHOWN =
      "ro|nosuid|nodev|noexec|noatime|nodiratime|relatime|nosymfollow|sync|dirsync|lazytime";

  private static final Map<String, List<String>> OPPOSITES =
      Map.of(
          "rw", List.of("ro"),
          "async", List.of("sync"),
          "strictatime", List.of("relatime", "noatime"));

  private static final Pattern OPTION = Pattern.compile("(?:[^,\"]++|\"[^\"]*+\"?)++");
  private static final Pattern AMOUNT = Pattern.compile("(0|[1-9]\\d{0,17})([kmgtp]?)");

  /** A size is rounded up to whole pages, which have at most this many bytes. */
  private static final long PAGE = 1 << 16;

  /** A comma between double quotes does not separate options. */
  static MountOptions parse(String text) {
    return new MountOptions(OPTION.matcher(text).results().map(MatchResult::group).toList());
  }

  static MountOptions of(Map<String, String> map) {
    return new MountOptions(
        map.entrySet().stream()
            .map(it -> it.getValue().isEmpty() ? it.getKey() : it.getKey() + "=" + it.getValue())
            .toList());
  }

  boolean has(String option) {
    return all.contains(option);
  }

  boolean binds() {
    return has("bind") || has("rbind");
  }

  Optional<String> value(String key) {
    return all.stream()
        .filter(it -> it.startsWith(key + "="))
        .map(it -> it.substring(key.length() + 1))
        .findFirst();
  }

  boolean isEquivalentTo(MountOptions other) {
    return Set.copyOf(without("defaults").all).equals(Set.copyOf(other.without("defaults").all));
  }

  /** The options without those that only tell mount(8) or systemd when to mount. */
  MountOptions forKernel() {
    return without("nofail|_netdev|(no)?auto|comment=.*|x-.*");
  }

  MountOptions without(String pattern) {
    return new MountOptions(all.stream().filter(it -> !it.matches(pattern)).toList());
  }

  /**
   * The options that a mount clearly contradicts. The kernel hides, rewords or negotiates most
   * others, so comparing those would lead to remounting for ever.
   */
  List<String> unmetBy(MountInfoEntry mount) {
    return all.stream().filter(option -> isUnmet(option, mount)).toList();
  }

  /** The options whose value has changed, but for which the kernel still shows the former value. */
  List<String> unchangedSince(MountOptions former, MountInfoEntry mount) {
    List<String> ignored = new ArrayList<>();
    for (String option : all) {
      String key = option.replaceFirst("=.*", "");
      Optional<String> old = former.value(key);
      // Tend applies these to a tmpfs itself, and isUnmet compares its amounts.
      boolean known = mount.type().equals("tmpfs") && key.matches("mode|uid|gid|size|nr_inodes");
      if (!known
          && old.isPresent()
          && !old.equals(value(key))
          && old.equals(mount.options().value(key))) {
        ignored.add(option);
      }
    }
    return ignored;
  }

  private boolean isUnmet(String option, MountInfoEntry mount) {
    MountOptions shown = binds() ? mount.flags() : mount.options();
    if (option.matches(SHOWN)) {
      return !shown.has(option);
    }
    if (option.startsWith("size=") || option.startsWith("nr_inodes=")) {
      return mount.type().equals("tmpfs") && isOtherAmount(option, shown);
    }
    String negated = option.startsWith("no") ? option.substring(2) : "no" + option;
    return OPPOSITES.getOrDefault(option, List.of(negated)).stream().anyMatch(shown::has);
  }

  private boolean isOtherAmount(String option, MountOptions shown) {
    String key = option.substring(0, option.indexOf('='));
    Double wanted = value(key).flatMap(MountOptions::amount).orElse(null);
    Double found = shown.value(key).flatMap(MountOptions::amount).orElse(null);
    return wanted != null
        && found != null
        && (found < wanted || found >= wanted + (key.equals("size") ? PAGE : 1));
  }

  private static Optional<Double> amount(String text) {
    Matcher parts = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      return Optional.empty();
    }
    int power = parts.group(2).isEmpty() ? 0 : "kmgtp".indexOf(parts.group(2)) + 1;
    return Optional.of(Math.scalb(Double.parseDouble(parts.group(1)), 10 * power));
  }

  String text() {
    return all.isEmpty() ? "defaults" : String.join(",", all);
  }
}
