package dev.tend.itests.plugins.sample;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Watches;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** A kind that keeps the edition of its own jar in a file, and logs each check. */
@Component
@Kind("stamp")
public final class StampKind implements Resource<StampKind.Spec> {
  /**
   * The fields.
   *
   * @param gate the action lasts until this file exists
   * @param millis the least time that the action takes
   */
  public record Spec(
      Path path,
      Optional<Path> gate,
      @Default("0") int millis,
      Optional<PluginFault> inWatch,
      Optional<PluginFault> inCheck,
      Optional<PluginFault> inAction) {}

  private final String edition = JarTraits.edition();

  public StampKind() throws Exception {
    JarTraits.misbehaveIn("constructor");
  }

  @Override
  public Finding check(Spec want, Context context) throws Exception {
    context.log().info("checked by " + edition + " on " + context.cause());
    commit(want.inCheck());
    String found = Files.exists(want.path()) ? Files.readString(want.path()) : "";
    return found.equals(edition)
        ? Finding.inOrder()
        // A record's own methods fill the JDK's caches of method handles.
        : Finding.change(
            Diff.of("edition", found, edition + " of " + want.hashCode()),
            () -> act(want, context));
  }

  private void act(Spec want, Context context) throws Exception {
    context.log().info("acting by " + edition);
    commit(want.inAction());
    Thread.sleep(want.millis());
    while (want.gate().isPresent() && Files.notExists(want.gate().get())) {
      Thread.sleep(10);
    }
    // Reading the edition again needs the jar, so it fails if the bundle has gone too early.
    Files.writeString(want.path(), JarTraits.edition());
    context.log().info("written by " + JarTraits.edition());
  }

  @Override
  public void watch(Spec want, Watches watches) throws Exception {
    commit(want.inWatch());
    watches.path(want.path());
  }

  private static void commit(Optional<PluginFault> fault) throws Exception {
    if (fault.isPresent()) {
      fault.get().trigger();
    }
  }
}
