package dev.tend.linux.watch;

import dev.tend.linux.libc.Errno;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The inotify watch descriptors. There is one for each inode, which several nodes may share. */
final class WatchDescriptors {
  private static final String POLLED = ", so some paths are polled once a second; ";

  /** The result of asking the kernel for a watch. */
  enum Outcome {
    WATCHED,
    NO_FOLDER,
    REFUSED
  }

  private final Inotify inotify;
  private final Map<Integer, List<WatchNode>> nodes = new HashMap<>();

  /** No reason names a path, so that each is logged once however many paths it concerns. */
  private final Map<WatchNode, String> refusals = new LinkedHashMap<>();

  WatchDescriptors(Inotify inotify) {
    this.inotify = inotify;
  }

  /** Makes sure that the kernel reports these events for the node. */
  Outcome open(WatchNode node, int mask) {
    int events = mask & ~Inotify.ONLY_FOLDER;
    if (node.descriptor >= 0 && (node.mask & events) == events) {
      return Outcome.WATCHED;
    }
    // Bytes that are not UTF-8 were lost in decoding, so the name cannot be given back to C.
    boolean garbled = node.name.indexOf('\uFFFD') >= 0;
    int result = garbled ? Errno.EILSEQ : inotify.add(node.path(), mask | node.mask);
    if (result >= 0) {
      bind(node, result);
      node.mask |= events;
      return Outcome.WATCHED;
    }
    String reason = reason(result);
    if (reason == null) {
      return Outcome.NO_FOLDER;
    }
    refusals.put(node, reason);
    return Outcome.REFUSED;
  }

  /** Asks again for a watch that was refused, and tells whether the refusal is over. */
  boolean retry(WatchNode node) {
    node.mask = 0;
    return open(node, Inotify.NAMES | Inotify.ONLY_FOLDER) != Outcome.REFUSED;
  }

  void release(WatchNode node) {
    refusals.remove(node);
    unbind(node);
  }

  /** Gives a copy, so that the caller can change the tree while it iterates. */
  List<WatchNode> nodesOf(int descriptor) {
    return List.copyOf(nodes.getOrDefault(descriptor, List.of()));
  }

  List<WatchNode> refused() {
    return List.copyOf(refusals.keySet());
  }

  String refusalOf(WatchNode node) {
    return refusals.getOrDefault(node, "");
  }

  private void bind(WatchNode node, int descriptor) {
    if (node.descriptor == descriptor) {
      return;
    }
    unbind(node);
    node.descriptor = descriptor;
    List<WatchNode> sharing = nodes.get(descriptor);
    if (sharing == null) {
      sharing = new ArrayList<>(1);
      nodes.put(descriptor, sharing);
    }
    sharing.add(node);
  }

  private void unbind(WatchNode node) {
    List<WatchNode> sharing = nodes.get(node.descriptor);
    if (sharing != null && sharing.remove(node) && sharing.isEmpty()) {
      nodes.remove(node.descriptor);
      inotify.remove(node.descriptor);
    }
    node.descriptor = -1;
  }

  private static @Nullable String reason(int errno) {
    return switch (errno) {
      case Errno.ENOENT, Errno.ENOTDIR, Errno.ELOOP, Errno.ENAMETOOLONG -> null;
      case Errno.ENOSPC ->
          "the inotify limit on watches is reached"
              + POLLED
              + "raise fs.inotify.max_user_watches with sysctl";
      case Errno.EMFILE, Errno.ENFILE ->
          "the inotify limit on instances, or the limit on open files, is reached"
              + POLLED
              + "raise fs.inotify.max_user_instances with sysctl, or ulimit -n";
      case Errno.EACCES ->
          "inotify cannot watch a folder that Tend may not read"
              + POLLED
              + "give Tend's user read access to every folder on the way";
      case Errno.EILSEQ -> "a watched folder's name is not UTF-8" + POLLED + "rename the folder";
      default -> "inotify gave error " + -errno + POLLED + "Tend keeps trying to watch them";
    };
  }
}
