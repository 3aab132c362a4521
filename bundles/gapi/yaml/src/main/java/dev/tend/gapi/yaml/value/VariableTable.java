package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The variables of a graph. Each is evaluated when first used, so a secret that this host does not
 * need is never fetched.
 */
public final class VariableTable {
  private static final int MAX_CHAIN = 30;
  public static final Set<String> RESERVED = Set.of("facts", "hosts", "item");

  private final ProblemCollector problems;
  private final Map<String, YamlNode.Entry> overrides = new HashMap<>();

  /** The variables of the files whose includes are being read, outermost first. */
  private final List<Map<String, YamlNode.Entry>> including = new ArrayList<>();

  private final Map<String, YamlNode.Entry> included = new HashMap<>();
  private final Map<String, YamlNode> values = new HashMap<>();
  private final Map<String, InvalidGraphException> failures = new HashMap<>();
  private final List<String> chain = new ArrayList<>();

  /** Why a file that may declare any variable has not been read. */
  private @Nullable InvalidGraphException unreadInclude;

  public VariableTable(ProblemCollector problems) {
    this.problems = problems;
  }

  /** Declares variables that outrank the graph's, and earlier overrides. */
  public void override(YamlNode.Mapping vars) {
    overrides.putAll(checked(vars));
  }

  /** Declares a file's variables. They outrank those of the files entered before it is left. */
  public void enterFile(@Nullable YamlNode vars) {
    including.add(vars == null ? Map.of() : checked(vars));
    clearCache();
  }

  /** Ends the innermost file. Its variables outrank those of the files that ended before. */
  public void leaveFile() {
    included.putAll(including.removeLast());
  }

  /**
   * An include waits for the World. Until it is read, any variable that it could declare or
   * override is unknown.
   */
  public void noteUnreadInclude(InvalidGraphException why) {
    unreadInclude = why;
    included.clear();
    clearCache();
  }

  /** Has variables evaluated again, because something that they may read has changed. */
  public void clearCache() {
    values.clear();
    failures.clear();
  }

  private Map<String, YamlNode.Entry> checked(YamlNode vars) {
    try {
      YamlNode.Mapping map = ExpectNode.map(vars, "vars must be a map of names to values");
      for (YamlNode.Entry entry : map.entries().values()) {
        if (RESERVED.contains(entry.key())) {
          problems.add(
              entry.place(),
              "the name \"" + entry.key() + "\" is reserved; call the variable something else");
        }
      }
      return map.entries();
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
      return Map.of();
    }
  }

  Set<String> names() {
    Set<String> names = new TreeSet<>(overrides.keySet());
    names.addAll(included.keySet());
    including.forEach(file -> names.addAll(file.keySet()));
    return names;
  }

  @Nullable YamlNode get(String name, VariableScope scope) throws InvalidGraphException {
    YamlNode value = values.get(name);
    InvalidGraphException failure = failures.get(name);
    if (value != null) {
      return value;
    } else if (failure != null) {
      throw failure;
    }
    YamlNode.Entry declaration = declaration(name);
    if (declaration == null && unreadInclude != null) {
      throw unreadInclude;
    }
    return declaration == null ? null : evaluate(declaration, scope);
  }

  private YamlNode.@Nullable Entry declaration(String name) {
    YamlNode.Entry found = overrides.get(name);
    for (int i = 0; found == null && i < including.size(); i++) {
      found = including.get(i).get(name);
    }
    return found == null ? included.get(name) : found;
  }

  private YamlNode evaluate(YamlNode.Entry declaration, VariableScope scope)
      throws InvalidGraphException {
    String name = declaration.key();
    if (chain.contains(name)) {
      String loop = String.join(" -> ", chain.subList(chain.indexOf(name), chain.size()));
      throw new InvalidGraphException(
          declaration.place(),
          "the variables form a loop: " + loop + " -> " + name + "; give one a value of its own");
    } else if (chain.size() >= MAX_CHAIN) {
      throw new InvalidGraphException(
          declaration.place(),
          "more than " + MAX_CHAIN + " variables each need the next; shorten the chain");
    }
    chain.add(name);
    try {
      YamlNode value = scope.resolve(declaration.value());
      values.put(name, value);
      return value;
    } catch (InvalidGraphException invalid) {
      failures.put(name, invalid);
      throw invalid;
    } finally {
      chain.removeLast();
    }
  }
}
