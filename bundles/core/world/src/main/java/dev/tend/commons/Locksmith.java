package dev.tend.commons;

import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.engine.world.Claim;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Takes and gives back locks. A lock of size N is N keys, each of which one host can create. */
final class Locksmith {
  private final Pen pen;

  private final Presence presence;
  private final Contact contact;
  private final Runnable wakeWriter;
  private final List<Request> requests = new CopyOnWriteArrayList<>();

  Locksmith(Pen pen, Presence presence, Contact contact, Runnable wakeWriter) {
    this.pen = pen;

    this.presence = presence;
    this.contact = contact;
    this.wakeWriter = wakeWriter;
  }

  static String holderOf(Store.Entry slot) {
    return Codec.field(slot.value(), "host");
  }

  Claim claim(String name, int size, Runnable listener) {
    Request request = new Request(Keys.lock(name), size, listener);
    requests.add(request);
    wakeWriter.run();
    return request;
  }

  void tellAll() {
    requests.forEach(request -> request.listener.run());
  }

  /** Does what the requests call for, as far as the locks allow. For the writer's thread. */
  void reconcile() throws Failure, InterruptedException {
    Set<String> needed = new HashSet<>();
    for (Request request : requests) {
      if (request.slot == null) {
        request.slot = acquire(request);
      }
      String slot = request.slot;
      if (slot != null) {
        request.lost |= !isMine(pen.mirror().get(slot));
        needed.add(slot);
      }
    }
    tellAll();
    for (Store.Entry slot : pen.mirror().under(Keys.LOCKS)) {
      if (isMine(slot) && !needed.contains(slot.key())) {
        var _ = pen.delete(slot);
      }
    }
  }

  private boolean isMine(Store.@Nullable Entry slot) {
    return slot != null && slot.value().equals(presence.signature);
  }

  /** A race that is lost changes the lock's keys, which leads to another try. */
  private @Nullable String acquire(Request request) throws Failure, InterruptedException {
    List<Store.Entry> taken = pen.mirror().under(request.prefix);
    for (Store.Entry slot : taken) {
      if (presence.inherits(slot.value())) {
        // An earlier process has left it, or a write that seemed to fail.
        return take(slot.key(), slot);
      }
    }
    for (int number = 0; taken.size() < request.size && number < request.size; number++) {
      if (pen.mirror().get(request.prefix + number) == null) {
        return take(request.prefix + number, null);
      }
    }
    return null;
  }

  private @Nullable String take(String key, Store.@Nullable Entry found)
      throws Failure, InterruptedException {
    return pen.put(key, found, presence.signature, presence.session.keep()) ? key : null;
  }

  /** Moves the locks that are to outlast the process to the host's own lease. */
  void bequeath() throws Failure, InterruptedException {
    for (Request request : requests) {
      Store.Entry slot = request.slot == null ? null : pen.mirror().get(request.slot);
      if (request.outlasts && slot != null && isMine(slot)) {
        var _ = pen.put(slot.key(), slot, presence.signature, presence.life.keep());
      }
    }
  }

  private final class Request implements Claim {
    private final String prefix;
    private final int size;
    private final Runnable listener;
    private volatile @Nullable String slot;
    private volatile boolean lost;
    private volatile boolean outlasts;

    Request(String prefix, int size, Runnable listener) {
      this.prefix = prefix;
      this.size = size;
      this.listener = listener;
    }

    @Override
    public State state() {
      String key = slot;
      if (lost) {
        return State.LOST;
      }
      return key != null
              && isMine(pen.mirror().get(key))
              && contact.answers()
              && presence.session.isFresh()
          ? State.HELD
          : State.WAITING;
    }

    @Override
    public void release() {
      requests.remove(this);
      wakeWriter.run();
    }

    @Override
    public void keepAfterExit() {
      outlasts = true;
    }
  }
}
