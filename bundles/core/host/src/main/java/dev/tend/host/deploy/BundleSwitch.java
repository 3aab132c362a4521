package dev.tend.host.deploy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;

/**
 * One attempt to go from the bundles that run to those that are wanted. New ones start beside the
 * old, which go on serving. Where a new jar fails, the one that worked takes its place.
 */
final class BundleSwitch {
  private final BundleInstaller installer;
  private final Map<String, CachedJar> wanted;
  private final Map<String, CachedJar> lastGood;

  /** The bundles that were running, and those that this switch has started. */
  private final List<InstalledJar> pool;

  private final List<InstalledJar> running;
  private final List<InstalledJar> untested = new ArrayList<>();
  private final Map<String, CachedJar> target;
  private final Map<String, String> errors = new TreeMap<>();

  /** Libraries that were rolled back, each with the file that failed with its new version. */
  private final Map<String, String> suspectLibraries = new HashMap<>();

  /** The maps give the jars that are wanted and those that have worked before, by file name. */
  BundleSwitch(
      BundleInstaller installer,
      Collection<InstalledJar> running,
      Map<String, CachedJar> wanted,
      Map<String, CachedJar> lastGood) {
    this.installer = installer;
    this.running = List.copyOf(running);
    this.wanted = wanted;
    this.lastGood = lastGood;
    pool = new ArrayList<>(running);
    target = new TreeMap<>(wanted);
  }

  /** Why the wanted jar of each file does not serve. */
  Map<String, String> errors() {
    return errors;
  }

  /** Returns the bundles that are to serve. Those that were running are left to the caller. */
  List<InstalledJar> run() throws InterruptedException {
    for (Map<String, String> failed = attempt(); !failed.isEmpty(); failed = attempt()) {
      rollBack(failed);
    }
    return usable();
  }

  /** Loads the jars of the target that do not run yet, and gives the error of each that failed. */
  private Map<String, String> attempt() throws InterruptedException {
    List<InstalledJar> usable = usable();
    discardNew(one -> !usable.contains(one));
    Map<String, String> failed = new TreeMap<>();
    List<InstalledJar> fresh = new ArrayList<>();
    for (Map.Entry<String, CachedJar> file : target.entrySet()) {
      try {
        if (usable.stream().noneMatch(one -> one.file().equals(file.getKey()))) {
          fresh.add(installer.install(file.getKey(), file.getValue()));
        }
      } catch (JarRefusedException e) {
        failed.put(file.getKey(), e.reason());
      }
    }
    pool.addAll(fresh);
    untested.addAll(fresh);
    installer.wireOnlyTo(Stream.concat(usable.stream(), fresh.stream()).toList());
    each(fresh, installer::start, failed);
    if (failed.isEmpty()) {
      each(untested, installer::smokeTest, failed);
      untested.clear();
    }
    discardNew(one -> failed.containsKey(one.file()));
    return failed;
  }

  private interface Stage {
    void pass(InstalledJar installed) throws JarRefusedException, InterruptedException;
  }

  private static void each(List<InstalledJar> bundles, Stage stage, Map<String, String> failed)
      throws InterruptedException {
    for (InstalledJar installed : bundles) {
      try {
        stage.pass(installed);
      } catch (JarRefusedException e) {
        failed.put(installed.file(), e.reason());
      }
    }
  }

  private void discardNew(Predicate<InstalledJar> unwanted) {
    List<InstalledJar> bundles =
        pool.stream().filter(unwanted).filter(one -> !running.contains(one)).toList();
    pool.removeAll(bundles);
    untested.removeAll(bundles);
    installer.unload(bundles);
  }

  /** The bundles whose jar is in the target, and that are wired only to other such bundles. */
  private List<InstalledJar> usable() {
    List<InstalledJar> usable = new ArrayList<>(pool);
    usable.removeIf(one ->
        !one.jar().equals(target.get(one.file())) || one.bundle().getState() == Bundle.UNINSTALLED);
    while (true) {
      Set<Bundle> bundles = usable.stream().map(InstalledJar::bundle).collect(Collectors.toSet());
      if (!usable.removeIf(one -> !bundles.containsAll(one.providers()))) {
        return usable;
      }
    }
  }

  /** Takes the new jars that failed out of the target. An old one is blamed only if none did. */
  private void rollBack(Map<String, String> failed) {
    List<String> newcomers = failed.keySet().stream().filter(this::isNew).toList();
    newcomers.forEach(file -> fallBack(file, Objects.requireNonNull(failed.get(file))));
    if (newcomers.isEmpty()) {
      Map.Entry<String, String> first = failed.entrySet().iterator().next();
      rollBackLibrariesOrDrop(first.getKey(), first.getValue());
    }
  }

  /** Handles a jar that used to work: rolls back new libraries, or if there are none drops it. */
  private void rollBackLibrariesOrDrop(String file, String why) {
    List<String> libraries =
        lastGood.entrySet().stream()
            .filter(old -> old.getValue().library() && isNew(old.getKey()))
            .map(Map.Entry::getKey)
            .toList();
    for (String library : libraries) {
      suspectLibraries.put(library, file);
      fallBack(library, "with it, " + file + " fails: " + why);
    }
    if (libraries.isEmpty()) {
      errors.putIfAbsent(file, why);
      target.remove(file);
      // The file fails without the new libraries too, so they were not the cause.
      for (String library : List.copyOf(suspectLibraries.keySet())) {
        if (suspectLibraries.remove(library, file)) {
          target.put(library, Objects.requireNonNull(wanted.get(library)));
          errors.remove(library);
        }
      }
    }
  }

  private boolean isNew(String file) {
    CachedJar jar = target.get(file);
    return jar != null && !jar.equals(lastGood.get(file));
  }

  private void fallBack(String file, String why) {
    errors.put(file, why);
    target.compute(file, (_, _) -> lastGood.get(file));
  }
}
