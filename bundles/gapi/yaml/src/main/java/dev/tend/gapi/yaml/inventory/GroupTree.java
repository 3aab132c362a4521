package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;

/** What an inventory's own file says: which group holds what, and the variables written there. */
final class GroupTree {
  private static final String UNGROUPED = "ungrouped";
  private static final int MAX_DEPTH = 100;
  private static final int MAX_MEMBERSHIPS = 5_000_000;

  private static final class Group {
    final String name;
    final Place place;
    final Set<String> hosts = new LinkedHashSet<>();
    final Set<Group> children = new LinkedHashSet<>();
    final Set<Group> parents = new LinkedHashSet<>();
    final List<Map<String, YamlNode.Entry>> layers = new ArrayList<>();
    int priority = 1;

    /** The length of the longest way down from "all". */
    int depth;

    Group(String name, Place place) {
      this.name = name;
      this.place = place;
    }
  }

  private record Host(Set<Group> groups, List<Map<String, YamlNode.Entry>> layers) {}

  private final Map<String, Group> groups = new LinkedHashMap<>();
  private final Map<String, Host> hosts = new LinkedHashMap<>();
  private final Map<String, List<String>> members = new LinkedHashMap<>();
  private int memberships;

  GroupTree(Place file) {
    addGroup(Inventory.ALL, file);
    addGroup(UNGROUPED, file);
    addChild(Inventory.ALL, UNGROUPED);
  }

  void addGroup(String name, Place place) {
    groups.putIfAbsent(name, new Group(name, place));
  }

  void addChild(String parent, String child) {
    group(parent).children.add(group(child));
    group(child).parents.add(group(parent));
  }

  void addGroupVariables(String group, Map<String, YamlNode.Entry> variables) {
    group(group).layers.add(variables);
  }

  void setPriority(String group, int priority) {
    group(group).priority = priority;
  }

  boolean hasHost(String name) {
    return hosts.containsKey(name);
  }

  void addHost(String group, String name, Place place) throws InvalidGraphException {
    hosts.putIfAbsent(name, new Host(new LinkedHashSet<>(), new ArrayList<>()));
    HostRange.requireWithinLimit(hosts.size(), place);
    countMemberships(1, place);
    host(name).groups().add(group(group));
    group(group).hosts.add(name);
  }

  void addHostVariables(String host, Map<String, YamlNode.Entry> variables) {
    host(host).layers().add(variables);
  }

  /** Works out what follows from all that has been added. */
  void complete() throws InvalidGraphException {
    Group all = group(Inventory.ALL);
    Group ungrouped = group(UNGROUPED);
    for (Group group : groups.values()) {
      if (group.parents.isEmpty() && !group.equals(all)) {
        addChild(Inventory.ALL, group.name);
      }
    }
    measureDepths(all);
    for (Map.Entry<String, Host> host : hosts.entrySet()) {
      Set<Group> own = host.getValue().groups();
      own.remove(all);
      own.remove(ungrouped);
      if (own.isEmpty()) {
        own.add(ungrouped);
        ungrouped.hosts.add(host.getKey());
      } else {
        ungrouped.hosts.remove(host.getKey());
      }
    }
    for (Group group : groups.values()) {
      Set<String> found = new LinkedHashSet<>();
      for (Group below : reachedFrom(List.of(group), true)) {
        countMemberships(1 + below.hosts.size(), group.place);
        found.addAll(below.hosts);
      }
      members.put(group.name, List.copyOf(found));
    }
  }

  private void countMemberships(int more, Place place) throws InvalidGraphException {
    memberships += more;
    if (memberships > MAX_MEMBERSHIPS) {
      throw new InvalidGraphException(
          place, "the groups have more than 5,000,000 members in all; split the inventory");
    }
  }

  /** A group is measured once all its parents are, so the groups of a loop never are. */
  private void measureDepths(Group all) throws InvalidGraphException {
    Map<Group, Integer> measuredParents = new HashMap<>();
    Set<Group> unmeasured = new LinkedHashSet<>(groups.values());
    Deque<Group> ready = new ArrayDeque<>(all.parents.isEmpty() ? List.of(all) : List.of());
    while (!ready.isEmpty()) {
      Group parent = ready.remove();
      unmeasured.remove(parent);
      if (parent.depth > MAX_DEPTH) {
        throw new InvalidGraphException(
            parent.place, "groups are nested more than " + MAX_DEPTH + " deep; flatten them");
      }
      for (Group child : parent.children) {
        child.depth = Math.max(child.depth, parent.depth + 1);
        if (measuredParents.merge(child, 1, Integer::sum) == child.parents.size()) {
          ready.add(child);
        }
      }
    }
    if (!unmeasured.isEmpty()) {
      throw loopIn(unmeasured);
    }
  }

  private static InvalidGraphException loopIn(Set<Group> unmeasured) {
    SequencedSet<String> climbed = new LinkedHashSet<>();
    Group group = unmeasured.iterator().next();
    while (climbed.add(group.name)) {
      group = group.parents.stream().filter(unmeasured::contains).findFirst().orElseThrow();
    }
    List<String> names = List.copyOf(climbed.reversed());
    String loop = String.join(" -> ", names.subList(0, names.indexOf(group.name) + 1));
    return new InvalidGraphException(
        group.place,
        "the groups form a loop: %s -> %s; take one out of its parent's children"
            .formatted(group.name, loop));
  }

  /** The groups themselves, and then level by level those below or above them. */
  private static List<Group> reachedFrom(Collection<Group> start, boolean downwards) {
    List<Group> reached = new ArrayList<>(start);
    Set<Group> seen = new HashSet<>(start);
    for (int i = 0; i < reached.size(); i++) {
      for (Group next : downwards ? reached.get(i).children : reached.get(i).parents) {
        if (seen.add(next)) {
          reached.add(next);
        }
      }
    }
    return reached;
  }

  Map<String, List<String>> members() {
    return members;
  }

  /** A host's groups and their ancestors, weakest first. So the first is "all". */
  List<String> groupsOf(String host) {
    List<Group> found = reachedFrom(host(host).groups(), false);
    found.sort(
        Comparator.<Group>comparingInt(group -> group.depth)
            .thenComparingInt(group -> group.priority)
            .thenComparing(group -> group.name));
    return found.stream().map(group -> group.name).toList();
  }

  List<Map<String, YamlNode.Entry>> variablesOfGroup(String name) {
    return group(name).layers;
  }

  List<Map<String, YamlNode.Entry>> variablesOfHost(String name) {
    return host(name).layers();
  }

  private Group group(String name) {
    return Objects.requireNonNull(groups.get(name));
  }

  private Host host(String name) {
    return Objects.requireNonNull(hosts.get(name));
  }
}
