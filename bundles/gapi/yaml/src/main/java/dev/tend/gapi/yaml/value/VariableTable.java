package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The variables of a graph. Each is evaluated when first used, so a secret that this host does not
 * need is never fetched. From strongest to weakest, they come from the command line, the inventory,
 * the graph's files, and what Ansible would provide.
 */
public final class VariableTable {
  private static final int MAX_CHAIN = 30;
  public static final Set<String> RESERVED = Set.of("facts", "hosts", "item");

  private final ProblemCollector problems;

  /** The command line's variables, weakest first. */
  private final List<Map<String, YamlNode.Entry>> overrides = new ArrayList<>();

  /** The variables of the files whose includes are being read, outermost first. */
  private final List<Map<String, YamlNode.Entry>> including = new ArrayList<>();

  /** The declarations of the files that have ended, strongest first. */
  private final Map<String, List<YamlNode.Entry>> included = new HashMap<>();

  private final Map<String, YamlNode> values = new HashMap<>();
  private final Map<String, InvalidGraphException> failures = new HashMap<>();
  private final List<String> chain;
  private final Map<String, YamlNode.Entry> common = new HashMap<>();
  private @Nullable VariableSource inventory;
  private @Nullable VariableSource provided;
  private @Nullable VariableScope scopeOfFacts;

  /** Why a file that may declare any variable has not been read. */
  private @Nullable InvalidGraphException unreadInclude;

  public VariableTable(ProblemCollector problems) {
    this(problems, new ArrayList<>());
  }

  private VariableTable(ProblemCollector problems, List<String> chain) {
    this.problems = problems;
    this.chain = chain;
  }

  /** An empty table. A loop that leads through both is noticed. */
  public VariableTable forOtherHost() {
    return new VariableTable(problems, chain);
  }

  /** Declares variables that outrank the graph's, and earlier overrides. */
  public void override(YamlNode.Mapping vars) {
    overrides.add(checked(vars));
  }

  /** Adds an inventory's variables, and the names such as {@code groups} that come with one. */
  public void setInventory(VariableSource declared, VariableSource provided) {
    inventory = declared;
    this.provided = provided;
    values.clear();
    failures.clear();
  }

  public boolean hasInventory() {
    return inventory != null;
  }

  /** Offers the scope's facts under Ansible's names, if it has an inventory or uses !ansible. */
  public void allowAnsibleFacts(VariableScope scope) {
    scopeOfFacts = scope;
  }

  private @Nullable VariableSource ansibleFacts() {
    return scopeOfFacts != null && (inventory != null || scopeOfFacts.evaluator().usesAnsible())
        ? new AnsibleFacts(scopeOfFacts)
        : null;
  }

  /** Declares a file's variables. They outrank those of the files entered before it is left. */
  public void enterFile(@Nullable YamlNode vars) {
    including.add(vars == null ? Map.of() : checked(vars));
    clearCache();
  }

  /**
   * Enters the graph's own file, with those of its variables that are the same on every host: all
   * but the ones in files that a template names, since that may need the inventory.
   */
  public void enterGraph(@Nullable YamlNode vars, VariableScope scope) {
    Map<String, YamlNode.Entry> declared = new HashMap<>();
    including.add(declared);
    for (YamlNode layer : ExpectNode.oneOrMore(vars)) {
      if (layer instanceof YamlNode.Tagged file
          && file.argument() instanceof YamlNode.Scalar name
          && name.text().contains("{")) {
        // That file may override any of them.
        common.clear();
      } else {
        Map<String, YamlNode.Entry> entries = entriesOf(layer, scope);
        declared.putAll(entries);
        common.putAll(entries);
      }
    }
  }

  /**
   * Declares the innermost file's variables: a map, a file of Ansible's, or a list of those. The
   * name of such a file may use the variables that are declared so far.
   */
  public void declareInCurrentFile(@Nullable YamlNode vars, VariableScope scope) {
    for (YamlNode layer : ExpectNode.oneOrMore(vars)) {
      Map<String, YamlNode.Entry> declared = new HashMap<>(including.getLast());
      declared.putAll(entriesOf(layer, scope));
      including.set(including.size() - 1, declared);
      clearCache();
    }
  }

  private Map<String, YamlNode.Entry> entriesOf(YamlNode layer, VariableScope scope) {
    try {
      return checked(scope.evaluator().declarations(layer, scope));
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
      // Without this, each variable of the file would be reported as undefined.
      unreadInclude = invalid;
      return Map.of();
    }
  }

  /** Ends the innermost file. Its variables outrank those of the files that ended before. */
  public void leaveFile() {
    for (YamlNode.Entry entry : including.removeLast().values()) {
      List<YamlNode.Entry> declarations = included.get(entry.key());
      if (declarations == null) {
        declarations = new ArrayList<>(1);
        included.put(entry.key(), declarations);
      }
      declarations.addFirst(entry);
    }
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
    if (provided != null) {
      provided.clearCache();
    }
  }

  private Map<String, YamlNode.Entry> checked(YamlNode vars) {
    try {
      YamlNode.Mapping map = ExpectNode.map(vars, "vars must be a map of names to values");
      refuseReserved(map.entries(), problems);
      return map.entries();
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
      return Map.of();
    }
  }

  public static void refuseReserved(Map<String, YamlNode.Entry> vars, ProblemCollector problems) {
    for (YamlNode.Entry entry : vars.values()) {
      if (RESERVED.contains(entry.key())) {
        problems.add(
            entry.place(),
            "the name \"" + entry.key() + "\" is reserved; call the variable something else");
      }
    }
  }

  /** The names that a file or the command line declares. */
  public Set<String> declaredNames() {
    Set<String> names = namesFromCommandLine();
    names.addAll(included.keySet());
    including.forEach(file -> names.addAll(file.keySet()));
    names.addAll(namesOf(inventory));
    return names;
  }

  Set<String> names() {
    Set<String> names = declaredNames();
    names.addAll(namesOf(provided));
    names.addAll(namesOfAnsibleFacts());
    return names;
  }

  public Set<String> namesFromCommandLine() {
    Set<String> names = new TreeSet<>();
    overrides.forEach(vars -> names.addAll(vars.keySet()));
    return names;
  }

  public Collection<String> namesOfAnsibleFacts() {
    return namesOf(ansibleFacts());
  }

  private static Collection<String> namesOf(@Nullable VariableSource source) {
    return source == null ? List.of() : source.names();
  }

  public YamlNode.@Nullable Entry fromCommandLine(String name) {
    YamlNode.Entry found = null;
    for (int i = overrides.size() - 1; found == null && i >= 0; i--) {
      found = overrides.get(i).get(name);
    }
    return found;
  }

  /** A declaration in the graph's own file that holds whatever the host is. */
  public YamlNode.@Nullable Entry commonToAllHosts(String name) {
    return common.get(name);
  }

  private YamlNode.@Nullable Entry fromFiles(String name) {
    for (Map<String, YamlNode.Entry> file : including) {
      if (file.containsKey(name)) {
        return file.get(name);
      }
    }
    List<YamlNode.Entry> declarations = included.get(name);
    return declarations == null ? null : declarations.getFirst();
  }

  /** Each declaration of a name, strongest first. */
  public List<YamlNode.Entry> declarations(String name) {
    List<YamlNode.Entry> found = new ArrayList<>();
    addDeclarations(name, overrides.reversed(), found);
    found.addAll(inventory == null ? List.of() : inventory.declarations(name));
    addDeclarations(name, including, found);
    found.addAll(included.getOrDefault(name, List.of()));
    return found;
  }

  private static void addDeclarations(
      String name, List<Map<String, YamlNode.Entry>> layers, List<YamlNode.Entry> found) {
    layers.stream().map(layer -> layer.get(name)).filter(Objects::nonNull).forEach(found::add);
  }

  @Nullable YamlNode get(String name, VariableScope scope) throws InvalidGraphException {
    YamlNode value = values.get(name);
    InvalidGraphException failure = failures.get(name);
    if (failure != null) {
      throw failure;
    } else if (value == null) {
      try {
        value = lookUp(name, scope);
      } catch (InvalidGraphException invalid) {
        failures.put(name, invalid);
        throw invalid;
      }
      if (value != null) {
        values.put(name, value);
      }
    }
    return value;
  }

  private @Nullable YamlNode lookUp(String name, VariableScope scope) throws InvalidGraphException {
    YamlNode.Entry declaration = fromCommandLine(name);
    YamlNode value = declaration == null && inventory != null ? inventory.get(name) : null;
    if (value != null) {
      return value;
    }
    declaration = declaration == null ? fromFiles(name) : declaration;
    if (declaration != null) {
      return open(name, declaration.place(), declaration.value(), scope);
    }
    value = provided == null ? null : provided.get(name);
    VariableSource facts = value == null ? ansibleFacts() : null;
    value = facts == null ? value : facts.get(name);
    if (value == null && unreadInclude != null) {
      throw unreadInclude;
    }
    return value;
  }

  private YamlNode open(String path, Place place, YamlNode node, VariableScope scope)
      throws InvalidGraphException {
    if (VariableScope.defersPartsOf(node)) {
      return DeferredParts.of(
          path, node, (pathOfPart, part) -> open(pathOfPart, part.place(), part, scope));
    }
    enterChain(path, place);
    try {
      return scope.resolve(node);
    } finally {
      chain.removeLast();
    }
  }

  /** Evaluates a value of a {@link VariableSource}, and refuses one that needs itself. */
  public YamlNode evaluateInChain(String name, Place place, YamlNode.Evaluation evaluation)
      throws InvalidGraphException {
    enterChain(name, place);
    try {
      return evaluation.run();
    } finally {
      chain.removeLast();
    }
  }

  private void enterChain(String name, Place place) throws InvalidGraphException {
    if (chain.contains(name)) {
      String loop = String.join(" -> ", chain.subList(chain.indexOf(name), chain.size()));
      throw new InvalidGraphException(
          place,
          "the variables form a loop: " + loop + " -> " + name + "; give one a value of its own");
    } else if (chain.size() >= MAX_CHAIN) {
      throw new InvalidGraphException(
          place, "more than " + MAX_CHAIN + " variables each need the next; shorten the chain");
    }
    chain.add(name);
  }
}
