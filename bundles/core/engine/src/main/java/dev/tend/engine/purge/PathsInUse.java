package dev.tend.engine.purge;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Uid;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.compile.GraphPatch;
import dev.tend.engine.compile.Step;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * The paths that a graph needs and that nothing may therefore delete: its inputs, and what it
 * declares through a symbolic link. Nothing is worked out until a resource has something to delete.
 * It may be used from any thread.
 */
public final class PathsInUse {
  private final List<Step> steps;
  private final Collection<Path> graphFiles;
  private final Optional<Path> deployFolder;

  /** What has been collected since the graph was compiled. */
  private final Map<ResourceId, Step> collected = new ConcurrentHashMap<>();

  /** The graph's files may be folders, each of which stands for all that is below it. */
  public PathsInUse(List<Step> steps, Collection<Path> graphFiles, Optional<Path> deployFolder) {
    this.steps = steps;
    this.graphFiles = graphFiles;
    this.deployFolder = deployFolder;
  }

  public void patch(GraphPatch patch) {
    patch.removed().forEach(collected::remove);
    patch.put().forEach(step -> collected.put(step.id(), step));
  }

  /** Follows the links as they are now. */
  public Snapshot resolve(Predicate<Uid> isDeclared) {
    Snapshot snapshot = new Snapshot();
    RealPaths toInputs = new RealPaths();
    graphFiles.forEach(file -> snapshot.graphFiles.add(toInputs.follow(file)));
    deployFolder.ifPresent(folder -> snapshot.sources.add(toInputs.follow(folder)));
    for (Collection<Step> some : List.of(steps, collected.values())) {
      for (Step step : some) {
        InstalledKind<?> kind = step.kind();
        for (Path source : kind == null ? List.<Path>of() : kind.inputsOf(step.declared())) {
          snapshot.sources.add(toInputs.follow(source));
        }
        for (Uid uid : DroppedEntries.declaredBy(step)) {
          Uid real = snapshot.paths.locate(uid);
          if (!real.equals(uid) && isDeclared.test(uid)) {
            snapshot.aliases.add(real);
          }
        }
      }
    }
    snapshot.sources.addAll(toInputs.links());
    return snapshot;
  }

  /** The real paths at one moment. For one thread at a time. */
  public static final class Snapshot {
    private final RealPaths paths = new RealPaths();
    private final Set<Uid> graphFiles = new HashSet<>();
    private final Set<Uid> sources = new HashSet<>();
    private final Set<Uid> aliases = new HashSet<>();

    private Snapshot() {}

    /**
     * The input that the entry is, or lies in. A source at or above the top folder of the deletion
     * does not count, since a graph may well manage a folder and also copy it elsewhere.
     */
    public Optional<Uid> inputAt(Uid entry, Optional<Uid> top) {
      Uid input = null;
      for (Uid at = paths.locate(entry); at != null; at = at.parent().orElse(null)) {
        input = graphFiles.contains(at) ? at : input;
      }
      return input != null ? Optional.of(input) : firstOf(sources, entry, top);
    }

    /** Whether the graph declares the entry, or a folder of it, through a symbolic link. */
    public boolean isDeclaredThroughLink(Uid entry, Optional<Uid> top) {
      return !aliases.isEmpty() && firstOf(aliases, entry, top).isPresent();
    }

    private Optional<Uid> firstOf(Set<Uid> realPaths, Uid entry, Optional<Uid> top) {
      for (Uid at = entry;
          at != null && !at.equals(top.orElse(null));
          at = at.parent().orElse(null)) {
        if (realPaths.contains(paths.locate(at))) {
          return Optional.of(at);
        }
      }
      return Optional.empty();
    }
  }
}
