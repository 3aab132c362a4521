package dev.tend.engine.internal;

import dev.tend.api.Failure;
import dev.tend.api.graph.Glob;
import dev.tend.api.graph.Spelling;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Applies {@code --limit}. A term is a name or a glob, for hosts and groups, in any case. As in
 * Ansible, the plain terms are joined, then each {@code &TERM} narrows them and each {@code !TERM}
 * is taken out.
 */
public record HostPatterns(List<String> hosts, Map<String, List<String>> groups) {
  /**
   * The hosts that the patterns select, in their own order. With no pattern, that is all.
   *
   * @throws Failure if a term matches nothing, since a misspelt exclusion would spare no host
   */
  public List<String> select(List<String> patterns) throws Failure {
    Set<String> joined = null;
    Set<String> allowed = new HashSet<>(hosts);
    for (String term : termsOf(patterns)) {
      if (term.startsWith("!")) {
        allowed.removeAll(matching(term.substring(1)));
      } else if (term.startsWith("&")) {
        allowed.retainAll(matching(term.substring(1)));
      } else {
        joined = joined == null ? new HashSet<>() : joined;
        joined.addAll(matching(term));
      }
    }
    if (joined != null) {
      allowed.retainAll(joined);
    }
    if (allowed.isEmpty() && !patterns.isEmpty()) {
      throw new Failure("--limit \"" + String.join(",", patterns) + "\" leaves no host");
    }
    return hosts.stream().filter(allowed::contains).toList();
  }

  /** A colon separates terms, except in an IPv6 address. */
  private List<String> termsOf(List<String> patterns) {
    List<String> terms = new ArrayList<>();
    for (String pattern : patterns) {
      String glob = pattern.replaceFirst("^[!&]", "");
      boolean isAddress = hosts.stream().anyMatch(host -> matches(glob, host));
      terms.addAll(isAddress ? List.of(pattern) : List.of(pattern.split(":", -1)));
    }
    return terms;
  }

  private Set<String> matching(String glob) throws Failure {
    Set<String> found = new HashSet<>(hosts.stream().filter(it -> matches(glob, it)).toList());
    List<String> named = groups.keySet().stream().filter(it -> matches(glob, it)).toList();
    if (found.isEmpty() && named.isEmpty()) {
      List<String> known = Stream.concat(groups.keySet().stream(), hosts.stream()).toList();
      List<String> inFull = hosts.stream().filter(it -> matches(glob + ".*", it)).toList();
      String hint =
          inFull.isEmpty()
              ? Spelling.hint(glob, known)
              : "; did you mean \"" + inFull.getFirst() + "\"?";
      throw new Failure(
          "--limit \"%s\" matches no host%s%s"
              .formatted(glob, groups.isEmpty() ? "" : " or group", hint));
    }
    named.forEach(group -> found.addAll(groups.getOrDefault(group, List.of())));
    return found;
  }

  private static boolean matches(String glob, String name) {
    return Glob.matches(
        glob.replace("\\", "").toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
  }
}
