package dev.tend.engine.bind;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds the declarations of one kind. That runs the kind's code, which may throw or never return,
 * so it is done on a thread that can be left behind.
 */
public final class KindBinder implements Runnable {
  public static final Duration TIMEOUT = Duration.ofSeconds(10);

  /**
   * What the kind made of one declaration.
   *
   * @param problems what is wrong with the declaration
   * @param fault what is wrong with the kind
   */
  public record Result(
      @Nullable BoundResource<?> bound,
      Uids uids,
      List<Provider<?>> providers,
      List<Problem> problems,
      @Nullable String fault) {
    static final Result NO_KIND = new Result(null, Uids.NONE, List.of(), List.of(), null);

    static Result faulty(String fault) {
      return new Result(null, Uids.NONE, List.of(), List.of(), fault);
    }
  }

  private final String name;
  private final KindRegistry kinds;
  private final List<Declaration> declarations;
  private final Set<ResourceId> incomplete;
  private final List<Result> results = new ArrayList<>();
  private @Nullable InstalledKind<?> kind;
  private boolean missing;
  private boolean over;

  public KindBinder(
      String name, KindRegistry kinds, List<Declaration> declarations, Set<ResourceId> incomplete) {
    this.name = name;
    this.kinds = kinds;
    this.declarations = declarations;
    this.incomplete = incomplete;
  }

  /** Gives one result for each declaration. */
  public List<Result> await() throws InterruptedException {
    Thread thread = new Thread(this, "tend-binding-" + name);
    thread.setDaemon(true);
    thread.start();
    try {
      for (int seen = 0; !thread.join(TIMEOUT); seen = count()) {
        if (count() == seen) {
          giveUpOn(thread);
          break;
        }
      }
    } finally {
      finish(Result.faulty(stuck()));
      thread.interrupt();
    }
    return results;
  }

  public synchronized @Nullable InstalledKind<?> kind() {
    return kind;
  }

  public synchronized boolean isMissing() {
    return missing;
  }

  private synchronized void giveUpOn(Thread thread) {
    if (kind != null) {
      kind.markStuck(thread);
    }
  }

  private String stuck() {
    return "the kind \""
        + name
        + "\" hangs: it did not read its fields within "
        + TIMEOUT.toSeconds()
        + " seconds";
  }

  @Override
  public void run() {
    InstalledKind<?> found;
    try {
      found = kinds.find(name).orElse(null);
    } catch (Throwable fault) {
      Object why = fault instanceof IllegalArgumentException ? fault.getMessage() : fault;
      finish(Result.faulty("the kind \"" + name + "\" is broken: " + why));
      return;
    }
    if (!take(found) || found == null) {
      finish(Result.NO_KIND);
    } else if (!found.isStuck()) {
      for (Declaration declared : declarations) {
        if (!add(bind(found, declared))) {
          return;
        }
      }
    }
  }

  private Result bind(InstalledKind<?> found, Declaration declared) {
    try {
      List<Problem> problems = new ArrayList<>();
      BoundResource<?> bound =
          found.bind(declared, declared.fields(), incomplete.contains(declared.id()), problems);
      if (bound == null) {
        return new Result(null, Uids.NONE, List.of(), problems, null);
      }
      Uids uids = Objects.requireNonNull(bound.uids());
      if (uids.isAbsent() || uids.purge().isPresent()) {
        found.requirePlainPaths(declared, problems);
      }
      List<Provider<?>> providers = List.copyOf(bound.providers());
      for (Provider<?> provider : providers) {
        for (Uid uid : provider.needs()) {
          uids = uids.needs(uid);
        }
      }
      return new Result(bound, uids, providers, problems, null);
    } catch (Throwable fault) {
      String what =
          ResourceSecrets.in(declared.fields()).any()
              ? fault.getClass().getName()
              : fault.toString();
      return Result.faulty("a fault in the kind's code, while it read the fields: " + what);
    }
  }

  private synchronized boolean take(@Nullable InstalledKind<?> found) {
    if (!over) {
      kind = found;
      missing = found == null;
    }
    return !over;
  }

  private synchronized int count() {
    return results.size();
  }

  private synchronized boolean add(Result result) {
    return !over && results.add(result);
  }

  /** Gives this result to every declaration that has none yet. */
  private synchronized void finish(Result result) {
    over = true;
    while (results.size() < declarations.size()) {
      results.add(result);
    }
  }
}
