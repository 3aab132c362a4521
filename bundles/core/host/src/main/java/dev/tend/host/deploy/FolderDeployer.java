package dev.tend.host.deploy;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.Subscription;
import dev.tend.api.machine.Machine;
import dev.tend.host.Deployer;
import dev.tend.host.registry.Registry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** Wires a deployment. A command that finds no jar, and will not wait for one, loads none of it. */
@Component
public final class FolderDeployer implements Deployer {
  private final BundleContext context;
  private final Registry registry;
  private final Machine machine;
  private final ServiceComponentRuntime components;
  private volatile @Nullable Follower following;
  private volatile @Nullable StrayFaults strays;

  @Activate
  public FolderDeployer(
      BundleContext context,
      @Reference Registry registry,
      @Reference Machine machine,
      @Reference ServiceComponentRuntime components) {
    this.context = context;
    this.registry = registry;
    this.machine = machine;
    this.components = components;
  }

  @Override
  public Subscription open(Optional<Path> named, Path prefix, Use use, Log log)
      throws Failure, InterruptedException {
    try {
      Path folder =
          named.isPresent()
              ? named.get().toAbsolutePath()
              : Path.of(context.getProperty("tend.home")).toRealPath().resolve("deploy");
      registry.deployFrom(folder);
      if (named.isPresent()) {
        examine(folder, log);
      }
      // The kept copy of a deleted jar must go, or it would stand in for the next of that name.
      boolean tidies = use == Use.KEEP && Files.exists(prefix.resolve(Keepsakes.FOLDER));
      if (use != Use.FOLLOW && !tidies && Intake.jarsIn(folder).isEmpty()) {
        return () -> {};
      }
      strays = new StrayFaults(log);
      Deployment deployment = deploymentOf(folder, prefix, use, log);
      var _ = deployment.update();
      if (use != Use.FOLLOW) {
        return () -> {};
      }
      Follower follower =
          new Follower(context, deployment, new Lookout(folder, machine.pathWatches(), log), log);
      follower.start();
      following = follower;
      return follower;
    } catch (Refusal e) {
      throw new Failure("the deploy folder is refused: " + e.why());
    } catch (IOException e) {
      throw new Failure("cannot load plugins: " + (e instanceof Failure ? e.getMessage() : e));
    }
  }

  @Override
  public void catchUp() throws InterruptedException {
    Follower follower = following;
    if (follower != null) {
      follower.catchUp();
    }
  }

  @Deactivate
  void deactivate() {
    StrayFaults open = strays;
    if (open != null) {
      open.close();
    }
  }

  private void examine(Path folder, Log log) throws Refusal, IOException, InterruptedException {
    if (Files.exists(folder)) {
      new Guard(machine).check(folder);
    } else {
      log.warn("the deploy folder " + folder + " does not exist");
    }
  }

  private Deployment deploymentOf(Path folder, Path prefix, Use use, Log log)
      throws IOException, InterruptedException {
    Guard guard = new Guard(machine);
    Path cache = Files.createDirectories(context.getDataFile("jars").toPath());
    Keepsakes keepsakes = new Keepsakes(prefix, folder, machine);
    return new Deployment(
        new Intake(folder, cache, guard),
        new Installer(context, components),
        registry,
        keepsakes.recall(cache, guard, log),
        use == Use.READ ? null : keepsakes,
        log);
  }
}
