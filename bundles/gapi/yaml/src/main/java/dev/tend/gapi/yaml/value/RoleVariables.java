package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.WorldProblems;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names that one use of a role sees. From strongest to weakest, they are its parameters, its
 * {@code vars}, the graph's variables, and its {@code defaults}.
 */
public final class RoleVariables {
  private static final int MAX_CHAIN = 30;

  private final Map<String, RoleParameter> parameters;
  private final Path folder;
  private final Place use;
  private final VariableScope user;
  private final VariableScope graph;
  private final VariableScope scope;
  private final VariableTable defaults;
  private final Map<String, YamlNode.Entry> given = new LinkedHashMap<>();
  private final Map<String, YamlNode> values = new HashMap<>();
  private final List<String> chain = new ArrayList<>();

  /** The files in which the values that the use gives are written. */
  private final Set<String> givenIn = new HashSet<>();

  /**
   * Makes the variables of one use. Nothing is evaluated until it is needed.
   *
   * @param user the scope in which the use is written
   */
  public RoleVariables(
      Map<String, RoleParameter> parameters,
      Path folder,
      Place use,
      VariableScope user,
      ProblemCollector problems) {
    this.parameters = parameters;
    this.folder = folder;
    this.use = use;
    this.user = user;
    graph = user.role() == null ? user.withItem(null) : user.role().graph;
    defaults = new VariableTable(problems);
    scope =
        new VariableScope(
            user.evaluator(), new VariableTable(problems), user.facts(), user.hosts(), null, this);
  }

  /** The scope of the role's files. */
  public VariableScope scope() {
    return scope;
  }

  Path folder() {
    return folder;
  }

  /** Takes the use's {@code with}. */
  public void give(YamlNode with) throws InvalidGraphException {
    boolean computed = with instanceof YamlNode.Tagged;
    YamlNode.Mapping map =
        ExpectNode.map(
            computed ? user.open(with) : with, "with must be a map of parameters to values");
    for (YamlNode.Entry entry : map.entries().values()) {
      given.put(entry.key(), computed ? movedTo(map.place(), entry) : entry);
    }
  }

  private static YamlNode.Entry movedTo(Place place, YamlNode.Entry entry) {
    YamlNode.Evaluation moved =
        () -> {
          YamlNode value = entry.value().force();
          return value instanceof YamlNode.Null ? value : value.movedTo(place);
        };
    return new YamlNode.Entry(entry.key(), place, new YamlNode.Deferred(place, moved));
  }

  /** Takes the role's {@code defaults} and {@code vars}. */
  public void declare(YamlNode.Mapping role) throws InvalidGraphException {
    YamlNode weakest = role.get("defaults");
    if (weakest != null) {
      defaults.enterFile(scope.evaluator().declarations(weakest, scope));
    }
    YamlNode own = role.get("vars");
    scope.variables().enterFile(own == null ? null : scope.evaluator().declarations(own, scope));
  }

  /** Evaluates every parameter. One that waits for the World holds up only what reads it. */
  public void check() throws InvalidGraphException {
    Set<Problem> found = new LinkedHashSet<>();
    Set<String> names = new LinkedHashSet<>(parameters.keySet());
    for (YamlNode.Entry entry : given.values()) {
      if (names.contains(entry.key()) || defaults.names().contains(entry.key())) {
        names.add(entry.key());
      } else {
        found.add(unknown(entry));
      }
    }
    for (String name : names) {
      try {
        var _ = get(name);
      } catch (InvalidGraphException invalid) {
        if (!WorldProblems.accountFor(invalid)) {
          found.addAll(invalid.problems());
        }
      }
    }
    if (!found.isEmpty()) {
      throw new InvalidGraphException(List.copyOf(found));
    }
  }

  private Problem unknown(YamlNode.Entry entry) {
    Set<String> known = defaults.names();
    known.addAll(parameters.keySet());
    String hint = known.isEmpty() ? ", nor any other" : Spelling.hint(entry.key(), known);
    return new Problem(
        entry.place(),
        folder.resolve("role.yaml") + " has no parameter \"" + entry.key() + '"' + hint);
  }

  @Nullable YamlNode get(String name) throws InvalidGraphException {
    YamlNode value = values.get(name);
    if (value != null) {
      return value;
    } else if (!parameters.containsKey(name) && !given.containsKey(name)) {
      return variable(name);
    } else if (!chain.isEmpty() && chain.getLast().equals(name)) {
      // A default that names its own parameter means the variable which the parameter hides.
      return variable(name);
    }
    RoleParameter parameter = parameters.get(name);
    value =
        evaluate(
            parameter == null
                ? RoleParameter.untyped(name, Place.of(folder.resolve("role.yaml").toString()))
                : parameter);
    if (value != null) {
      values.put(name, value);
    }
    return value;
  }

  private @Nullable YamlNode variable(String name) throws InvalidGraphException {
    YamlNode value = scope.variables().get(name, scope);
    value = value == null ? graph.get(name) : value;
    return value == null ? defaults.get(name, scope) : value;
  }

  private @Nullable YamlNode evaluate(RoleParameter parameter) throws InvalidGraphException {
    String name = parameter.name();
    if (chain.contains(name)) {
      String loop = String.join(" -> ", chain.subList(chain.indexOf(name), chain.size()));
      throw new InvalidGraphException(
          parameter.place(),
          "the defaults form a loop: " + loop + " -> " + name + "; give one a value of its own");
    } else if (chain.size() >= MAX_CHAIN) {
      throw new InvalidGraphException(
          parameter.place(),
          "more than " + MAX_CHAIN + " defaults each need the next; shorten the chain");
    }
    chain.add(name);
    try {
      YamlNode.Entry entry = given.get(name);
      YamlNode value = entry == null ? null : user.open(entry.value());
      if (value != null && !(value instanceof YamlNode.Null unset && !unset.blank())) {
        givenIn.add(value.place().file());
        return parameter.accept(value, scope);
      } else if (!parameters.containsKey(name)) {
        return variable(name);
      } else if (parameter.fallback() == null) {
        throw parameter.missingAt(use);
      }
      return parameter.accept(scope.resolve(parameter.fallback()), scope);
    } finally {
      chain.removeLast();
    }
  }

  /**
   * Whether the value of a name was passed in by the use, at once or by way of the role's names.
   */
  boolean wasGiven(String name, YamlNode value) throws InvalidGraphException {
    return isGiven(value.place())
        && (name.equals("item")
            || values.containsKey(name)
            || scope.variables().get(name, scope) != null);
  }

  /** A part of a list or map has the place of the whole, unless it too was passed in by a use. */
  public Place placeOfPart(YamlNode part, Place whole) {
    return isGiven(whole) && isGiven(part.place()) ? part.place() : whole;
  }

  private boolean isGiven(Place place) {
    RoleVariables outer = user.role();
    return givenIn.contains(place.file()) || (outer != null && outer.isGiven(place));
  }

  Set<String> names() {
    Set<String> names = graph.variables().names();
    names.addAll(parameters.keySet());
    names.addAll(scope.variables().names());
    names.addAll(defaults.names());
    return names;
  }
}
