package dev.tend.linux.watch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.machine.PathWatches.Scope;
import dev.tend.linux.watch.Inotify.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Turns the kernel's events into changes to the tree and news for the watches. */
final class Dispatch {
  private final Tree tree;
  private final Descriptors descriptors;
  private final Polling polling;

  Dispatch(Tree tree, Descriptors descriptors, Polling polling) {
    this.tree = tree;
    this.descriptors = descriptors;
    this.polling = polling;
  }

  void handle(Event event, News news) {
    if ((event.mask() & Inotify.OVERFLOW) != 0) {
      news.lost.addAll(tree.replace(tree.root()));
      return;
    }
    if (Watch.isTemporary(event.name())) {
      return;
    }
    for (Node node : descriptors.nodesOf(event.descriptor())) {
      if (node.descriptor != event.descriptor()) {
        continue; // Replaced on account of an earlier node in this loop.
      }
      node.noteWriters(event.name(), event.mask());
      if ((event.mask() & Inotify.IGNORED) != 0) {
        replaced(node, news);
      } else if ((event.mask() & Inotify.NAMES) != 0) {
        renamed(node, event, news);
      } else {
        altered(node, event, news);
      }
    }
  }

  /** Something else is at the node now, for a reason that its folder does not report. */
  void replaced(Node node, News news) {
    if (node.parent != null) {
      news.changed.addAll(node.parent.coverers());
    }
    news.changed.addAll(tree.replace(node));
  }

  private void renamed(Node folder, Event event, News news) {
    news.changed.addAll(folder.coverers());
    Node child = folder.find(event.name());
    if (child == null) {
      if ((event.mask() & Inotify.IS_FOLDER) != 0) {
        tree.coverChild(folder, event.name());
      }
      return;
    }
    Set<Watch> watches = tree.replace(child);
    for (Watch watch : watches) {
      if (watch.scope == Scope.INPUT && event.mask() == Inotify.CREATE && isNewFile(child)) {
        polling.awaitWriter(watch);
        news.writing.add(watch);
      } else {
        news.changed.add(watch);
      }
    }
  }

  private void altered(Node node, Event event, News news) {
    for (Watch watch : node.coverers()) {
      if (watch.scope == Scope.TREE && watch.notices(event.mask())) {
        news.changed.add(watch);
      }
    }
    Node entry = event.name().isEmpty() ? node : node.find(event.name());
    if (entry == null) {
      return;
    }
    for (Watch watch : entry.holders()) {
      boolean wasBeingWritten = watch.beingWritten;
      if (entry.equals(watch.end) && watch.notices(event.mask())) {
        polling.cancelAwaitWriter(watch);
        news.changed.add(watch);
      } else if (watch.beingWritten && !wasBeingWritten) {
        news.writing.add(watch);
      }
    }
  }

  /** Whether a created entry looks like the work of a writer, who will close it. */
  private static boolean isNewFile(Node node) {
    Path path = Path.of(node.path());
    try {
      return Files.isRegularFile(path, NOFOLLOW_LINKS)
          && Files.getAttribute(path, "unix:nlink", NOFOLLOW_LINKS).equals(1);
    } catch (IOException gone) {
      return false;
    }
  }
}
