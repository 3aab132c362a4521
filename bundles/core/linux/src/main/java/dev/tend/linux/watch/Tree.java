package dev.tend.linux.watch;

import dev.tend.api.machine.PathWatches.Scope;
import dev.tend.linux.watch.Descriptors.Answer;
import dev.tend.linux.watch.Descriptors.Refused;
import dev.tend.linux.watch.Descriptors.Settled;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of the file system that watches depend on. A path is followed name by name, as the
 * kernel would, and each folder is watched before anything in it is looked at. So whatever changes
 * the meaning of a path afterwards is an event on one of its nodes, and {@link #replace} follows
 * the paths through that node afresh.
 */
final class Tree {
  /** Where the kernel gives up with ELOOP. */
  private static final int MOST_LINKS = 40;

  /** Hears of a watch that the kernel will not serve in full. */
  interface Refusals {
    void refused(Watch watch, String reason);
  }

  private final Descriptors descriptors;
  private final Mounts mounts;
  private final Refusals refusals;
  private Node root = new Node(null, "");

  Tree(Descriptors descriptors, Mounts mounts, Refusals refusals) {
    this.descriptors = descriptors;
    this.mounts = mounts;
    this.refusals = refusals;
  }

  Node root() {
    return root;
  }

  @Nullable Node find(String path) {
    Node node = root;
    for (String name : path.split("/", 0)) {
      node = node == null || name.isEmpty() ? node : node.find(name);
    }
    return node;
  }

  void add(Watch watch) {
    Node end = follow(watch);
    watch.end = end;
    if (end == null) {
      return;
    }
    if (mounts.isMountPoint(end.path())) {
      // What happens to the root of a mount is not reported to the folder that it appears in.
      open(end, watch.mask(), watch);
    }
    if (watch.scope == Scope.CHILDREN || watch.scope == Scope.TREE) {
      cover(end, watch);
    }
  }

  void remove(Watch watch) {
    prune(detach(watch));
  }

  /**
   * Forgets what was known at and below a node, because its name now means something else.
   *
   * @return the watches whose paths went there
   */
  Set<Watch> replace(Node node) {
    Node parent = node.parent;
    if (parent == null) {
      root = new Node(null, "");
    } else {
      node.cut();
    }
    List<Node> stale = node.subtree();
    Set<Watch> watches = new LinkedHashSet<>();
    for (Node each : stale) {
      watches.addAll(each.holders());
    }
    List<Node> left = new ArrayList<>();
    for (Watch watch : watches) {
      left.addAll(detach(watch));
      add(watch);
    }
    if (parent != null) {
      coverChild(parent, node.name);
      left.add(parent);
    }
    // Releasing comes last, so that a folder which is still wanted keeps its watch. Each removal
    // queues an event, and after an overflow those would overflow the queue again.
    for (Node each : stale) {
      descriptors.release(each);
    }
    prune(left);
    return watches;
  }

  /** Extends the watches of whole trees to what may be a new folder in one of theirs. */
  void coverChild(Node folder, String name) {
    for (Watch watch : folder.coverers()) {
      if (watch.scope == Scope.TREE) {
        cover(folder.child(name), watch);
      }
    }
  }

  /** Gives the node of the path's last name, or null if the path breaks off before it. */
  private @Nullable Node follow(Watch watch) {
    Deque<String> names = new ArrayDeque<>();
    push(watch.path, names);
    Node at = root;
    int links = 0;
    while (true) {
      boolean last = names.isEmpty();
      if (!last) {
        int mask = names.size() == 1 ? watch.mask() : Inotify.NAMES;
        Answer answer = open(at, mask | Inotify.ONLY_FOLDER, watch);
        if (answer == Settled.WATCHED) {
          at = step(at, names.pop(), watch);
          continue;
        }
        if (answer instanceof Refused) {
          hold(at, watch);
          return null;
        }
      }
      hold(at, watch);
      Path target = last && watch.scope != Scope.INPUT ? null : targetOf(at);
      if (target == null || ++links > MOST_LINKS) {
        return last ? at : null;
      }
      push(target, names);
      at = target.isAbsolute() || at.parent == null ? root : at.parent;
    }
  }

  private static Node step(Node folder, String name, Watch watch) {
    if (name.equals("..")) {
      hold(folder, watch);
      return folder.parent == null ? folder : folder.parent;
    }
    return name.equals(".") || name.isEmpty() ? folder : folder.child(name);
  }

  private void cover(Node top, Watch watch) {
    int mask = watch.scope == Scope.TREE ? watch.mask() : Inotify.NAMES;
    Deque<Node> folders = new ArrayDeque<>();
    folders.push(top);
    while (!folders.isEmpty()) {
      Node folder = folders.pop();
      Answer answer = open(folder, mask | Inotify.ONLY_FOLDER, watch);
      if (answer == Settled.NO_FOLDER) {
        prune(List.of(folder));
        continue;
      }
      folder.addCoverer(watch);
      if (answer == Settled.WATCHED && watch.scope == Scope.TREE) {
        for (String name : foldersIn(folder)) {
          folders.push(folder.child(name));
        }
      }
    }
  }

  private Answer open(Node node, int mask, Watch watch) {
    Answer answer = descriptors.open(node, mask);
    if (answer instanceof Refused refused) {
      refusals.refused(watch, refused.reason());
    }
    return answer;
  }

  private static void hold(Node node, Watch watch) {
    node.addHolder(watch);
    watch.held.add(node);
  }

  /** Takes a watch off its nodes, and gives them. */
  private static List<Node> detach(Watch watch) {
    List<Node> nodes = new ArrayList<>(watch.held);
    if (watch.end != null && watch.end.coverers().contains(watch)) {
      nodes.addAll(watch.scope == Scope.TREE ? watch.end.subtree() : List.of());
    }
    for (Node node : nodes) {
      node.removeHolder(watch);
      node.removeCoverer(watch);
    }
    watch.held.clear();
    watch.end = null;
    watch.beingWritten = false;
    return nodes;
  }

  /** Drops those of the nodes that nothing needs, and the folders that only they needed. */
  private void prune(List<Node> nodes) {
    for (Node start : nodes) {
      for (Node node = start; node != null && node.isUnused(); node = node.parent) {
        node.cut();
        descriptors.release(node);
      }
    }
  }

  private static void push(Path path, Deque<String> names) {
    // A link's text is not normalised, so it may hold doubled and trailing slashes.
    String[] parts = path.toString().split("/", 0);
    for (int i = parts.length - 1; i >= 0; i--) {
      if (!parts[i].isEmpty()) {
        names.push(parts[i]);
      }
    }
  }

  private static @Nullable Path targetOf(Node node) {
    try {
      return Files.readSymbolicLink(Path.of(node.path()));
    } catch (IOException noLink) {
      return null;
    }
  }

  private static List<String> foldersIn(Node folder) {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(Path.of(folder.path()))) {
      for (Path entry : entries) {
        String name = entry.getFileName().toString();
        if (!Watch.isTemporary(name) && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
          names.add(name);
        }
      }
      return names;
    } catch (IOException | DirectoryIteratorException gone) {
      // The event that says so is on its way.
      return names;
    }
  }
}
