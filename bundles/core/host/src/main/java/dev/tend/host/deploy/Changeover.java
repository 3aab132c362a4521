package dev.tend.host.deploy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;

/**
 * One attempt to go from the bundles that run to those that are wanted. New ones start beside the
 * old, which go on serving. Where a new jar fails, the one that worked takes its place.
 */
final class Changeover {
  private final Installer installer;
  private final Map<String, Jar> wanted;
  private final Map<String, Jar> proven;

  /** Those that were running, then those that this has started. */
  private final List<Loaded> pool;

  private final List<Loaded> running;
  private final List<Loaded> unheard = new ArrayList<>();
  private final Map<String, Jar> target;
  private final Map<String, String> errors = new TreeMap<>();

  /** Libraries that were held back, each with the file that failed beside it. */
  private final Map<String, String> suspects = new HashMap<>();

  /**
   * Prepares the attempt. Both maps are by file name.
   *
   * @param proven the jars that have worked before
   */
  Changeover(
      Installer installer,
      Collection<Loaded> running,
      Map<String, Jar> wanted,
      Map<String, Jar> proven) {
    this.installer = installer;
    this.running = List.copyOf(running);
    this.wanted = wanted;
    this.proven = proven;
    pool = new ArrayList<>(running);
    target = new TreeMap<>(wanted);
  }

  /** Why the wanted jar of each file does not serve. */
  Map<String, String> errors() {
    return errors;
  }

  /** Returns the bundles that are to serve. Those that were running are left to the caller. */
  List<Loaded> run() throws InterruptedException {
    for (Map<String, String> failed = attempt(); !failed.isEmpty(); failed = attempt()) {
      retreat(failed);
    }
    return usable();
  }

  /** Loads what the target lacks, and says what failed. */
  private Map<String, String> attempt() throws InterruptedException {
    List<Loaded> usable = usable();
    discard(pool.stream().filter(one -> !usable.contains(one) && !running.contains(one)).toList());
    Map<String, String> failed = new TreeMap<>();
    List<Loaded> fresh = new ArrayList<>();
    for (Map.Entry<String, Jar> file : target.entrySet()) {
      try {
        if (usable.stream().noneMatch(one -> one.file().equals(file.getKey()))) {
          fresh.add(installer.install(file.getKey(), file.getValue()));
        }
      } catch (Refusal e) {
        failed.put(file.getKey(), e.why());
      }
    }
    pool.addAll(fresh);
    unheard.addAll(fresh);
    installer.wireOnlyTo(Stream.concat(usable.stream(), fresh.stream()).toList());
    each(fresh, installer::start, failed);
    if (failed.isEmpty()) {
      each(unheard, installer::audition, failed);
      unheard.clear();
    }
    discard(
        pool.stream()
            .filter(one -> failed.containsKey(one.file()) && !running.contains(one))
            .toList());
    return failed;
  }

  private interface Stage {
    void pass(Loaded loaded) throws Refusal, InterruptedException;
  }

  private static void each(List<Loaded> bundles, Stage stage, Map<String, String> failed)
      throws InterruptedException {
    for (Loaded loaded : bundles) {
      try {
        stage.pass(loaded);
      } catch (Refusal e) {
        failed.put(loaded.file(), e.why());
      }
    }
  }

  private void discard(List<Loaded> bundles) {
    pool.removeAll(bundles);
    unheard.removeAll(bundles);
    installer.unload(bundles);
  }

  /** Those that hold a jar of the target, and use the classes of no other bundle. */
  private List<Loaded> usable() {
    List<Loaded> usable = new ArrayList<>(pool);
    usable.removeIf(one ->
        !one.jar().equals(target.get(one.file())) || one.bundle().getState() == Bundle.UNINSTALLED);
    while (true) {
      Set<Bundle> bundles = usable.stream().map(Loaded::bundle).collect(Collectors.toSet());
      if (!usable.removeIf(one -> !bundles.containsAll(one.providers()))) {
        return usable;
      }
    }
  }

  /** New jars are blamed first. */
  private void retreat(Map<String, String> failed) {
    List<String> newcomers = failed.keySet().stream().filter(this::isNew).toList();
    for (String file : newcomers) {
      fallBack(file, Objects.requireNonNull(failed.get(file)));
    }
    if (newcomers.isEmpty()) {
      Map.Entry<String, String> first = failed.entrySet().iterator().next();
      rescue(first.getKey(), first.getValue());
    }
  }

  /**
   * A jar that used to work has failed. Holds back new libraries, or if there are none drops it.
   */
  private void rescue(String file, String why) {
    List<String> libraries =
        proven.entrySet().stream()
            .filter(old -> old.getValue().library() && isNew(old.getKey()))
            .map(Map.Entry::getKey)
            .toList();
    for (String library : libraries) {
      suspects.put(library, file);
      fallBack(library, "with it, " + file + " fails: " + why);
    }
    if (libraries.isEmpty()) {
      errors.putIfAbsent(file, why);
      target.remove(file);
      acquitThoseHeldFor(file);
    }
  }

  private void acquitThoseHeldFor(String file) {
    for (String library : List.copyOf(suspects.keySet())) {
      if (suspects.remove(library, file)) {
        target.put(library, Objects.requireNonNull(wanted.get(library)));
        errors.remove(library);
      }
    }
  }

  private boolean isNew(String file) {
    Jar jar = target.get(file);
    return jar != null && !jar.equals(proven.get(file));
  }

  private void fallBack(String file, String why) {
    errors.put(file, why);
    target.compute(file, (_, _) -> proven.get(file));
  }
}
