package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.syntax.Expect;
import dev.tend.gapi.yaml.syntax.Node;
import dev.tend.gapi.yaml.syntax.Problems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The variables of a graph. Each is worked out when first used, so a secret that this host does not
 * need is never fetched.
 */
public final class Variables {
  private static final int LONGEST_CHAIN = 30;
  public static final Set<String> RESERVED = Set.of("facts", "hosts", "item");

  private final Problems problems;
  private final Map<String, Node.Entry> overrides = new HashMap<>();

  /** The variables of the files whose includes are being read, outermost first. */
  private final List<Map<String, Node.Entry>> including = new ArrayList<>();

  private final Map<String, Node.Entry> included = new HashMap<>();
  private final Map<String, Node> values = new HashMap<>();
  private final Map<String, InvalidGraphException> failures = new HashMap<>();
  private final List<String> chain = new ArrayList<>();

  /** Why a file that may declare any variable has not been read. */
  private @Nullable InvalidGraphException doubt;

  public Variables(Problems problems) {
    this.problems = problems;
  }

  /** Declares variables that outrank the graph's, and earlier overrides. */
  public void override(Node.Mapping vars) {
    overrides.putAll(checked(vars));
  }

  /** Declares a file's variables. They outrank those of the files entered before it is left. */
  public void enter(@Nullable Node vars) {
    including.add(vars == null ? Map.of() : checked(vars));
    forgetValues();
  }

  /** Ends the innermost file. Its variables outrank those of the files that ended before. */
  public void leave() {
    included.putAll(including.removeLast());
  }

  /** A file is missing for now, so every variable that it could outrank or declare is unknown. */
  public void doubt(InvalidGraphException why) {
    doubt = why;
    included.clear();
    forgetValues();
  }

  /** Has variables worked out anew, because something that they may read has changed. */
  public void forgetValues() {
    values.clear();
    failures.clear();
  }

  private Map<String, Node.Entry> checked(Node vars) {
    try {
      Node.Mapping map = Expect.map(vars, "vars must be a map of names to values");
      for (Node.Entry entry : map.entries().values()) {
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
    for (Map<String, Node.Entry> file : including) {
      names.addAll(file.keySet());
    }
    return names;
  }

  @Nullable Node get(String name, Scope scope) throws InvalidGraphException {
    Node value = values.get(name);
    if (value != null) {
      return value;
    }
    InvalidGraphException failure = failures.get(name);
    if (failure != null) {
      throw failure;
    }
    Node.Entry declaration = declaration(name);
    if (declaration == null && doubt != null) {
      throw doubt;
    }
    return declaration == null ? null : workOut(declaration, scope);
  }

  private Node.@Nullable Entry declaration(String name) {
    Node.Entry found = overrides.get(name);
    for (int i = 0; found == null && i < including.size(); i++) {
      found = including.get(i).get(name);
    }
    return found == null ? included.get(name) : found;
  }

  private Node workOut(Node.Entry declaration, Scope scope) throws InvalidGraphException {
    String name = declaration.key();
    if (chain.contains(name)) {
      String loop = String.join(" -> ", chain.subList(chain.indexOf(name), chain.size()));
      throw new InvalidGraphException(
          declaration.place(),
          "the variables form a loop: " + loop + " -> " + name + "; give one a value of its own");
    }
    if (chain.size() >= LONGEST_CHAIN) {
      throw new InvalidGraphException(
          declaration.place(),
          "more than " + LONGEST_CHAIN + " variables each need the next; shorten the chain");
    }
    chain.add(name);
    try {
      Node value = scope.resolve(declaration.value());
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
