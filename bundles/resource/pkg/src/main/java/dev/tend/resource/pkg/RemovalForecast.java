package dev.tend.resource.pkg;

import dev.tend.api.Failure;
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
 * Tells a plan which other packages a request would remove. A simulation takes up to a second, and
 * few installations remove anything, so those that wait for their turn are first tried together.
 */
final class RemovalForecast {
  private final PackageTool tool;
  private final Queue<Request> asked = new ConcurrentLinkedQueue<>();
  private final ReentrantLock turn = new ReentrantLock();

  /** Answers that their askers have yet to fetch. Guarded by {@link #turn}. */
  private final Map<Request, Set<String>> answers = new HashMap<>();

  RemovalForecast(PackageTool tool) {
    this.tool = tool;
  }

  Set<String> takenBy(Request request) throws IOException, InterruptedException {
    asked.add(request);
    turn.lockInterruptibly();
    try {
      if (!answers.containsKey(request)) {
        List<Request> installs = new ArrayList<>();
        // Its own request is missing from the queue if an earlier turn took it and then failed.
        asked.remove(request);
        for (Request next = request; next != null; next = asked.poll()) {
          if (next.state().isAbsent()) {
            answers.put(next, takenByRemoving(next));
          } else {
            installs.add(next);
          }
        }
        answerInstalls(installs);
      }
      return Objects.requireNonNull(answers.remove(request));
    } finally {
      turn.unlock();
    }
  }

  private Set<String> takenByRemoving(Request request) throws IOException, InterruptedException {
    var order = new PackageTool.Remove(Set.of(request.name()), false, request.options());
    return simulate(order, request).orElse(Set.of());
  }

  private void answerInstalls(List<Request> requests) throws IOException, InterruptedException {
    if (requests.isEmpty()) {
      return;
    }
    Map<String, PackageTool.Offer> offers = tool.offers(Transaction.namesOf(requests));
    Map<String, String> versions = new TreeMap<>();
    for (Request request : requests) {
      Optional.ofNullable(offers.get(request.name()))
          .flatMap(offer -> offer.versionFor(request.state()))
          .ifPresent(version -> versions.put(request.name(), version));
    }
    boolean noneTakes =
        versions.size() > 1
            && takenByInstalling(versions, requests.getFirst()).filter(Set::isEmpty).isPresent();
    for (Request request : requests) {
      String version = versions.get(request.name());
      answers.put(
          request,
          noneTakes || version == null
              ? Set.of()
              : takenByInstalling(Map.of(request.name(), version), request).orElse(Set.of()));
    }
  }

  private Optional<Set<String>> takenByInstalling(Map<String, String> versions, Request request)
      throws IOException, InterruptedException {
    return simulate(new PackageTool.Install(versions, Set.of(), request.options()), request);
  }

  /** Gives nothing if the tool refuses, since an earlier change of the plan may yet cure that. */
  private Optional<Set<String>> simulate(PackageTool.Order order, Request request)
      throws IOException, InterruptedException {
    try {
      return Optional.of(Resolution.of(order, tool, request.context()).effects().taken());
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
