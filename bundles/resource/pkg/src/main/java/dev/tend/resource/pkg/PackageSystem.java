package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** A tool, at which Tend's resources take turns with each other and with other processes. */
final class PackageSystem {
  private final Family family;
  private final PackageTool tool;
  private final ReentrantLock turn = new ReentrantLock(true);

  /** How each package stood when its change failed. */
  private final Map<String, Standing> failed = new ConcurrentHashMap<>();

  /** The tool's stamps after Tend's last transaction. Guarded by {@link #turn}. */
  private String ownStamps = "";

  PackageSystem(Family family, PackageTool tool) {
    this.family = family;
    this.tool = tool;
  }

  Family family() {
    return family;
  }

  PackageTool tool() {
    return tool;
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

  /** The same, once no other process is at work either. */
  <T> T atRest(Log log, Work<T> work) throws IOException, InterruptedException {
    return inTurn(() -> {
      Locks.awaitFree(tool.locks(), log);
      return work.run();
    });
  }

  /** Call it {@link #atRest}. */
  Map<Request, Failure> transact(List<Request> requests) throws IOException, InterruptedException {
    try {
      Map<Request, Failure> failures = new Transaction(tool, requests).run();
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
    return tool.databaseStamp() + tool.indexStamp();
  }
}
