package dev.tend.host.deploy;

import dev.tend.api.Log;
import dev.tend.host.registry.Registry;
import dev.tend.host.registry.Roster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The plugins of one folder. Use it from one thread at a time. */
final class Deployment {
  private final Intake intake;
  private final Installer installer;
  private final Registry registry;
  private final Bulletin bulletin;
  private final Log log;
  private final @Nullable Keepsakes keepsakes;
  private final Map<String, Jar> proven;
  private Map<String, Jar> wanted = Map.of();
  private Map<String, String> failed = Map.of();
  private List<Loaded> running = List.of();

  /**
   * Loads nothing yet.
   *
   * @param proven the jars that worked in an earlier process
   * @param keepsakes where to keep those that work, if anywhere
   */
  Deployment(
      Intake intake,
      Installer installer,
      Registry registry,
      Map<String, Jar> proven,
      @Nullable Keepsakes keepsakes,
      Log log) {
    this.intake = intake;
    this.installer = installer;
    this.registry = registry;
    this.proven = new HashMap<>(proven);
    this.keepsakes = keepsakes;
    this.log = log;
    bulletin = new Bulletin(log);
  }

  /** Brings the plugins into line with the folder. Tells whether a jar in it is unsafe. */
  boolean update() throws IOException, InterruptedException {
    Intake.Contents contents = intake.read();
    Map<String, Jar> next = new TreeMap<>(proven);
    next.keySet().retainAll(contents.refused().keySet());
    next.putAll(contents.jars());
    // One that cannot run for now, perhaps for want of a library, is still the best there has been.
    proven.keySet().retainAll(next.keySet());
    List<Loaded> retired = new ArrayList<>(running);
    if (!next.equals(wanted)) {
      changeTo(next);
    }
    retired.removeAll(running);
    Roster roster =
        registry.admit(running.stream().collect(Collectors.toMap(Loaded::bundle, Loaded::file)));
    Map<String, String> errors = new TreeMap<>(failed);
    errors.putAll(contents.refused());
    registry.report(bulletin.publish(running, errors, roster));
    var _ = registry.announce().thenRun(() -> installer.unload(retired));
    keep();
    intake.keepOnly(proven.values());
    return contents.unsafe();
  }

  private void changeTo(Map<String, Jar> next) throws InterruptedException {
    installer.forgetAllBut(next.values());
    Changeover changeover = new Changeover(installer, running, next, proven);
    running = changeover.run();
    installer.wireOnlyTo(running);
    wanted = next;
    failed = changeover.errors();
    running.forEach(one -> proven.put(one.file(), one.jar()));
  }

  private void keep() throws InterruptedException {
    try {
      if (keepsakes != null) {
        keepsakes.keep(proven);
      }
    } catch (IOException e) {
      log.warn("the plugins that work could not be kept for the next start: " + e.getMessage());
    }
  }
}
