package dev.tend.linux.watch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A name in a watched folder, whether or not anything has that name now. The path to a node holds
 * no link. Most nodes are files, so the collections are made on demand.
 */
final class Node {
  final @Nullable Node parent;
  final String name;

  /** The kernel's watch on this node, or -1. Kept by {@link Descriptors}, as is the mask. */
  int descriptor = -1;

  int mask;

  private @Nullable Map<String, Node> children;
  private @Nullable Set<Watch> holders;
  private @Nullable Set<Watch> coverers;
  private @Nullable Map<String, Integer> unclosed;

  Node(@Nullable Node parent, String name) {
    this.parent = parent;
    this.name = name;
  }

  String path() {
    if (parent == null) {
      return "/";
    }
    StringBuilder path = new StringBuilder();
    for (Node node = this; node.parent != null; node = node.parent) {
      path.insert(0, node.name).insert(0, '/');
    }
    return path.toString();
  }

  @Nullable Node find(String name) {
    return children == null ? null : children.get(name);
  }

  /** Finds the child, or adds it. */
  Node child(String name) {
    if (children == null) {
      children = new HashMap<>();
    }
    Node child = children.get(name);
    if (child == null) {
      child = new Node(this, name);
      children.put(name, child);
    }
    return child;
  }

  /** Takes this node from its parent, and tells whether it was still there. */
  boolean cut() {
    return parent != null && parent.children != null && parent.children.remove(name, this);
  }

  /** This node and all below it, parents first. */
  List<Node> subtree() {
    List<Node> nodes = new ArrayList<>();
    nodes.add(this);
    for (int i = 0; i < nodes.size(); i++) {
      Map<String, Node> below = nodes.get(i).children;
      if (below != null) {
        nodes.addAll(below.values());
      }
    }
    return nodes;
  }

  /** The watches whose path ends here, or turns here at a link. */
  Collection<Watch> holders() {
    return holders == null ? List.of() : holders;
  }

  void addHolder(Watch watch) {
    if (holders == null) {
      holders = new HashSet<>(2);
    }
    holders.add(watch);
  }

  void removeHolder(Watch watch) {
    if (holders != null) {
      holders.remove(watch);
    }
  }

  /** The watches that cover whatever is in this folder. */
  Collection<Watch> coverers() {
    return coverers == null ? List.of() : coverers;
  }

  void addCoverer(Watch watch) {
    if (coverers == null) {
      coverers = new HashSet<>(2);
    }
    coverers.add(watch);
  }

  void removeCoverer(Watch watch) {
    if (coverers != null) {
      coverers.remove(watch);
    }
  }

  /** Keeps track of the files in this folder that a writer has yet to close. */
  void noteWriters(String file, int event) {
    if ((mask & Inotify.CLOSE_WRITE) == 0 || event == Inotify.ATTRIB) {
      return;
    }
    if (event == Inotify.CREATE || event == Inotify.MODIFY) {
      if (unclosed == null) {
        unclosed = new HashMap<>();
      }
      unclosed.put(file, event);
    } else if (unclosed != null) {
      unclosed.remove(file);
    }
  }

  /** {@code CREATE} or {@code MODIFY} if no close has followed that event on the file, else 0. */
  int unclosedBy(String file) {
    return unclosed == null ? 0 : unclosed.getOrDefault(file, 0);
  }

  boolean isUnused() {
    return holders().isEmpty() && coverers().isEmpty() && (children == null || children.isEmpty());
  }
}
