package dev.tend.worldlink;

import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.engine.world.LockClaim;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BinaryOperator;

/**
 * Acquires and releases this host's locks. A lock of size N is N keys, each of which one host can
 * create.
 */
final class LockManager {
  private final LockRequest.Context context;
  private final List<LockRequest> requests = new CopyOnWriteArrayList<>();
  private volatile Map<String, String> kept = Map.of();

  LockManager(LockRequest.Context context) {
    this.context = context;
  }

  LockClaim claim(String name, int size, String graph, Runnable listener) {
    LockRequest request = new LockRequest(name, size, graph, listener, context);
    requests.add(request);
    context.wakePublisher().run();
    return request;
  }

  void signalStateChanges() {
    requests.forEach(LockRequest::signalStateChange);
  }

  /** This host's durable locks that have no request, each with the graph that took it. */
  Map<String, String> kept() {
    if (kept.isEmpty()) {
      return Map.of();
    }
    Map<String, String> unclaimed = new HashMap<>(kept);
    requests.forEach(request -> unclaimed.remove(request.name()));
    return unclaimed;
  }

  boolean isReleasing() {
    return requests.stream().anyMatch(LockRequest::isReleasing);
  }

  /** When {@link #reconcile} must next be called, if that is sooner than the given time. */
  Duration untilDue(Duration latest) {
    return requests.stream()
        .map(LockRequest::untilDue)
        .reduce(latest, BinaryOperator.minBy(Duration::compareTo));
  }

  /** Takes the next step of each request. For the publisher's thread. */
  void reconcile() throws Failure, InterruptedException {
    Set<String> requested = new HashSet<>();
    for (LockRequest request : List.copyOf(requests)) {
      // A request waits until an earlier one for the same lock is over.
      if (!requested.contains(request.name())) {
        request.reconcile();
      }
      if (request.isOver()) {
        requests.remove(request);
      } else {
        requested.add(request.name());
      }
    }
    signalStateChanges();
    reviewUnrequested(requested);
  }

  private void reviewUnrequested(Set<String> requested) throws Failure, InterruptedException {
    Map<String, String> found = new HashMap<>();
    for (Store.Entry entry : context.storeWriter().mirror().under(WorldKeys.LOCKS)) {
      LockSlot slot = new LockSlot(entry);
      if (requested.contains(slot.lock()) || !context.registration().isOfThisHost(entry.value())) {
        continue;
      }
      if (slot.isDurable()) {
        found.put(slot.lock(), slot.graph());
      } else if (context.registration().isOfThisProcess(entry.value())) {
        var _ = context.storeWriter().delete(entry);
      }
    }
    if (!found.equals(kept)) {
      kept = found;
      context.wakeEngine().run();
    }
  }

  /** Stores the latest reasons in the locks, some of which outlive this process. */
  void writeFinalReasons() throws Failure, InterruptedException {
    for (LockRequest request : requests) {
      request.update();
    }
  }
}
