package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Batch;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.resource.pkg.tool.IoTask;
import dev.tend.resource.pkg.tool.PackageInventory;
import dev.tend.resource.pkg.tool.PackageStatus;
import dev.tend.resource.pkg.tool.PackageTool;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** Makes Tend's resources use one package tool in turn, and yield to other processes. */
final class ToolCoordinator {

  private final PackageTool tool;
  private final RemovalForecast forecast;
  private final ReentrantLock lock = new ReentrantLock(true);

  /** The status of each package right after its change failed. */
  private final Map<String, PackageStatus> failed = new ConcurrentHashMap<>();

  /** The tool's stamps after Tend's last transaction. Guarded by {@link #lock}. */
  private String ownStamps = "";

  ToolCoordinator(PackageTool tool) {

    this.tool = tool;
    forecast = new RemovalForecast(tool);
  }

  PackageTool tool() {
    return tool;
  }

  RemovalForecast forecast() {
    return forecast;
  }

  /** A change that shares one run of the tool with all ready ones that have the same key. */
  <T> Change batched(Change.Verb verb, List<Diff> diffs, String key, T item, Batch<T> batch) {
    Action alone =
        () -> {
          Failure failure = batch.run(List.of(item)).get(item);
          if (failure != null) {
            throw failure;
          }
        };
    return Finding.change(verb, diffs, alone).batched(tool.getClass() + " " + key, item, batch);
  }

  /** Runs the task while no transaction of this Tend is under way. */
  <T> T exclusively(IoTask<T> work) throws IOException, InterruptedException {
    lock.lockInterruptibly();
    try {
      return work.run();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Runs a check, unless another process has a transaction open, during which a package may be in
   * any state. A change also waits for a tool that only prompts, downloads or updates the index.
   */
  Finding checkUnlessBusy(Context context, IoTask<Finding> check)
      throws IOException, InterruptedException {
    Optional<String> transaction = context.machine().packageLocks().openTransaction();
    if (transaction.isPresent()) {
      return Finding.waiting(transaction.get());
    }
    Finding finding = check.run();
    return finding instanceof Change && context.planning().isEmpty()
        ? tool.locks().reasonToWait().map(Finding::waiting).orElse(finding)
        : finding;
  }

  /** Runs an action exclusively, unless another process has acquired a lock since the check. */
  private <T> T actUnlessBusy(IoTask<T> work) throws IOException, InterruptedException {
    return exclusively(() -> {
      tool.locks().requireFree();
      return work.run();
    });
  }

  Map<PackageRequest, Failure> updateIndex(List<PackageRequest> requests)
      throws IOException, InterruptedException {
    return actUnlessBusy(() -> {
      new VersionResolver(tool, requests.getFirst()).updateIfStale(requests);
      throw new Failure("the index is stale again after each update; raise max_index_age")
          .checkAgain()
          .untouched();
    });
  }

  Map<PackageRequest, Failure> markAsWanted(List<PackageRequest> requests)
      throws IOException, InterruptedException {
    return recordingFailures(requests, new PackageTransaction(tool, requests)::markAsWanted);
  }

  Map<PackageRequest, Failure> transact(List<PackageRequest> requests)
      throws IOException, InterruptedException {
    return recordingFailures(requests, new PackageTransaction(tool, requests)::run);
  }

  Map<UndoTransaction.Member, Failure> undo(List<UndoTransaction.Member> members)
      throws IOException, InterruptedException {
    return actUnlessBusy(new UndoTransaction(tool, members)::run);
  }

  private Map<PackageRequest, Failure> recordingFailures(
      List<PackageRequest> requests, IoTask<Map<PackageRequest, Failure>> work)
      throws IOException, InterruptedException {
    return actUnlessBusy(() -> {
      try {
        Map<PackageRequest, Failure> failures = work.run();
        requests.forEach(request -> failed.remove(request.name()));
        recordFailures(failures.keySet());
        return failures;
      } catch (IOException e) {
        recordFailures(requests);
        throw e;
      }
    });
  }

  private void recordFailures(Collection<PackageRequest> requests)
      throws IOException, InterruptedException {
    PackageInventory inventory = tool.inventory();
    requests.forEach(request -> failed.put(request.name(), inventory.of(request.name())));
    ownStamps = stamps();
  }

  void clearFailure(String name) throws IOException, InterruptedException {
    if (!failed.isEmpty()) {
      failed.remove(tool.inventory().key(name));
    }
  }

  /** Whether its change failed and only Tend has written since. Call it {@link #exclusively}. */
  boolean wouldFailAgain(String name) throws IOException, InterruptedException {
    if (failed.isEmpty()) {
      return false;
    }
    PackageInventory inventory = tool.inventory();
    return inventory.of(name).equals(failed.get(inventory.key(name))) && ownStamps.equals(stamps());
  }

  String stamps() throws IOException, InterruptedException {
    return tool.databaseStamp() + tool.index().stamp();
  }
}
