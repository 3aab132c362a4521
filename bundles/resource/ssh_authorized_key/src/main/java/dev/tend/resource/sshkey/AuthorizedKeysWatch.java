package dev.tend.resource.sshkey;

import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.PathWatches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Watches a key's file, and moves on to the new one when its user appears or gets another home. */
final class AuthorizedKeysWatch implements Subscription {
  private final AuthorizedKeySpec want;
  private final Machine machine;
  private final Signal signal;
  private List<Subscription> watches = List.of();
  private boolean closed;

  private AuthorizedKeysWatch(AuthorizedKeySpec want, Machine machine, Signal signal) {
    this.want = want;
    this.machine = machine;
    this.signal = signal;
  }

  static void start(AuthorizedKeySpec want, Watches watches) throws IOException {
    AuthorizedKeysWatch watch = new AuthorizedKeysWatch(want, watches.machine(), watches.signal());
    watches.add(watch);
    if (!want.user().isEmpty()) {
      Signal onPasswd =
          Signal.filtered(watch.signal, () -> Thread.startVirtualThread(watch::followUser));
      PathWatches paths = watches.machine().pathWatches();
      watches.add(paths.watch(Path.of("/etc/passwd"), PathWatches.Scope.INPUT, onPasswd));
    }
    watch.watchCurrentFile();
  }

  private synchronized void watchCurrentFile() throws IOException {
    if (closed) {
      return;
    }
    List<Subscription> old = watches;
    watches = new ArrayList<>();
    try {
      Path file = AuthorizedKeysFile.of(want, machine).map(AuthorizedKeysFile::path).orElse(null);
      if (file != null) {
        watches.add(machine.pathWatches().watch(file, PathWatches.Scope.INPUT, signal));
        Path folder = Objects.requireNonNullElse(file.getParent(), file);
        watches.add(machine.pathWatches().watch(folder, PathWatches.Scope.ENTRY, signal));
        Path home = Objects.requireNonNullElse(folder.getParent(), folder);
        watches.add(machine.pathWatches().watch(home, PathWatches.Scope.ENTRY, signal));
      }
    } finally {
      old.forEach(Subscription::close);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    watches.forEach(Subscription::close);
  }

  /** It runs on a thread of its own, because the name service may block and a signal must not. */
  private void followUser() {
    try {
      watchCurrentFile();
    } catch (IOException e) {
      signal.degraded("the file of keys is not watched: " + e.getMessage());
    }
    signal.changed();
  }
}
