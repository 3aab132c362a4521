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
      AuthorizedKeysFile keys = AuthorizedKeysFile.of(want, machine).orElse(null);
      if (keys != null) {
        PathWatches paths = machine.pathWatches();
        watches.add(paths.watch(keys.path(), PathWatches.Scope.INPUT, signal));
        watches.add(paths.watch(keys.folder(), PathWatches.Scope.ENTRY, signal));
        watches.add(paths.watch(keys.aboveFolder(), PathWatches.Scope.ENTRY, signal));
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
