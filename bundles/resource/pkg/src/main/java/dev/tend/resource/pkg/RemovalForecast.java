package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.resource.pkg.tool.PackageTool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Tells a plan which other packages a request would remove. A simulation takes up to a second and
 * few installations remove anything, so all pending ones are first simulated together.
 */
final class RemovalForecast {
  private final PackageTool tool;
  private final Queue<PackageRequest> pending = new ConcurrentLinkedQueue<>();
  private final ReentrantLock lock = new ReentrantLock();

  /** Results that their threads have yet to collect. Guarded by {@link #lock}. */
  private final Map<PackageRequest, Set<String>> results = new HashMap<>();

  RemovalForecast(PackageTool tool) {
    this.tool = tool;
  }

  Set<String> removedBy(PackageRequest request) throws IOException, InterruptedException {
    pending.add(request);
    lock.lockInterruptibly();
    try {
      if (!results.containsKey(request)) {
        List<PackageRequest> installs = new ArrayList<>();
        // The request is no longer queued if another thread took it and then failed.
        pending.remove(request);
        for (PackageRequest next = request; next != null; next = pending.poll()) {
          if (next.state().isAbsent()) {
            var removal = new PackageTool.Remove(Set.of(next.name()), false, next.options());
            results.put(next, simulate(removal, next).orElse(Set.of()));
          } else {
            installs.add(next);
          }
        }
        simulateInstalls(installs);
      }
      return Objects.requireNonNull(results.remove(request));
    } finally {
      lock.unlock();
    }
  }

  private void simulateInstalls(List<PackageRequest> requests)
      throws IOException, InterruptedException {
    if (requests.isEmpty()) {
      return;
    }
    Map<String, PackageTool.Offer> offers = tool.offers(PackageTransaction.namesOf(requests));
    Map<String, String> versions = new TreeMap<>();
    for (PackageRequest request : requests) {
      PackageTool.Offer offer = offers.getOrDefault(request.name(), PackageTool.Offer.NONE);
      offer.versionFor(request.state()).ifPresent(version -> versions.put(request.name(), version));
    }
    boolean removesNothing =
        versions.size() > 1
            && removedByInstalling(versions, requests.getFirst()).filter(Set::isEmpty).isPresent();
    for (PackageRequest request : requests) {
      String version = versions.get(request.name());
      results.put(
          request,
          removesNothing || version == null
              ? Set.of()
              : removedByInstalling(Map.of(request.name(), version), request).orElse(Set.of()));
    }
  }

  private Optional<Set<String>> removedByInstalling(
      Map<String, String> versions, PackageRequest request)
      throws IOException, InterruptedException {
    return simulate(new PackageTool.Install(versions, Set.of(), request.options()), request);
  }

  /** Empty if the tool refuses, since an earlier change of the plan may yet cure that. */
  private Optional<Set<String>> simulate(PackageTool.Operation operation, PackageRequest request)
      throws IOException, InterruptedException {
    try {
      return Optional.of(
          ResolvedOperation.of(operation, tool, request.context()).effects().removed());
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
