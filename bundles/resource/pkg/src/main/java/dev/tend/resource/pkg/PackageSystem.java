package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** A tool, at which Tend's resources take turns with each other and with other processes. */
final class PackageSystem {
  private final Family family;
  private final PackageTool tool;
  private final RemovalForecast forecast;
  private final ReentrantLock turn = new ReentrantLock(true);

  /** How each package stood when its change failed. */
  private final Map<String, Standing> failed = new ConcurrentHashMap<>();

  /** The tool's stamps after Tend's last transaction. Guarded by {@link #turn}. */
  private String ownStamps = "";

  PackageSystem(Family family, PackageTool tool) {
    this.family = family;
    this.tool = tool;
    forecast = new RemovalForecast(tool);
  }

  Family family() {
    return family;
  }

  PackageTool tool() {
    return tool;
  }

  RemovalForecast forecast() {
    return forecast;
  }

  /** Does the work between Tend's own transactions. */
  <T> T inTurn(Work<T> work) throws IOException, InterruptedException {
    turn.lockInterruptibly();
    try {
      return work.run();
    } finally {
      turn.unlock();
    }
  }

  /**
   * Makes a check, unless a transaction is open, in which a package may be in any state. A change
   * that it finds also waits for a tool that only prompts, downloads or updates the index.
   */
  Finding examine(Context context, Work<Finding> check) throws IOException, InterruptedException {
    Optional<String> transaction = context.machine().packageLocks().openTransaction();
    if (transaction.isPresent()) {
      return Finding.waiting(transaction.get());
    }
    Finding finding = check.run();
    return finding instanceof Change && context.planning().isEmpty()
        ? tool.locks().reasonToWait().map(Finding::waiting).orElse(finding)
        : finding;
  }

  /**
   * Does an action's work in turn. If another process has taken a lock since the check, it waits.
   */
  <T> T act(Work<T> work) throws IOException, InterruptedException {
    return inTurn(() -> {
      tool.locks().requireFree();
      return work.run();
    });
  }

  Map<Request, Failure> updateIndex(List<Request> requests)
      throws IOException, InterruptedException {
    return act(() -> {
      new Index(tool, requests.getFirst()).updateIfStale(requests);
      throw new Failure("the index is stale again after each update; raise max_index_age")
          .checkAgain()
          .untouched();
    });
  }

  Map<Request, Failure> markAsWanted(List<Request> requests)
      throws IOException, InterruptedException {
    return act(() -> notingFailures(requests, new Transaction(tool, requests)::markOnly));
  }

  Map<Request, Failure> transact(List<Request> requests) throws IOException, InterruptedException {
    return act(() -> notingFailures(requests, new Transaction(tool, requests)::run));
  }

  private Map<Request, Failure> notingFailures(
      List<Request> requests, Work<Map<Request, Failure>> work)
      throws IOException, InterruptedException {
    try {
      Map<Request, Failure> failures = work.run();
      requests.forEach(request -> failed.remove(request.name()));
      noteFailed(List.copyOf(failures.keySet()));
      return failures;
    } catch (IOException e) {
      noteFailed(requests);
      throw e;
    }
  }

  private void noteFailed(List<Request> requests) throws IOException, InterruptedException {
    Inventory inventory = tool.inventory();
    requests.forEach(request -> failed.put(request.name(), inventory.of(request.name())));
    ownStamps = stamps();
  }

  void noteInOrder(String name) throws IOException, InterruptedException {
    if (!failed.isEmpty()) {
      failed.remove(tool.inventory().key(name));
    }
  }

  /** Whether the package has failed, and nothing but Tend has written since. Call it in turn. */
  boolean wouldFailAgain(String name) throws IOException, InterruptedException {
    if (failed.isEmpty()) {
      return false;
    }
    Inventory inventory = tool.inventory();
    return inventory.of(name).equals(failed.get(inventory.key(name))) && ownStamps.equals(stamps());
  }

  String stamps() throws IOException, InterruptedException {
    return tool.databaseStamp() + tool.index().stamp();
  }
}
