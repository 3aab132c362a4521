package dev.tend.world.cluster;

import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.api.world.StoreContext;
import dev.tend.api.world.WorldName;
import dev.tend.world.etcd.client.Etcd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Opens the World "etcd". */
@Component
@WorldName("etcd")
public final class ClusterStores implements Store.Opener {
  /** The seeds are the end of a tunnel, so the members' own URLs lead nowhere. */
  private static final String TRANSIENT = "transient";

  private final Etcd.Connector connector;

  @Activate
  public ClusterStores(@Reference Etcd.Connector connector) {
    this.connector = connector;
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public void validate(StoreContext context) throws Failure {
    if (!context.options().containsKey(TRANSIENT)) {
      StoreContext placed = AdHoc.place(context);
      var _ = Setup.of(placed, Memory.recall(placed));
    }
  }

  @Override
  public Store open(StoreContext given) throws Failure {
    Map<String, String> options = given.options();
    if (options.containsKey(TRANSIENT)) {
      return connector.connect(
          Urls.split(options.getOrDefault(Setup.SEEDS, "")),
          Optional.ofNullable(options.get(Security.CREDENTIALS)).map(Path::of));
    }
    StoreContext context = AdHoc.place(given);
    Memory memory = Memory.recall(context);
    Setup setup = Setup.of(context, memory);
    if (options.containsKey(RememberedFlags.NO_FLAGS)) {
      context
          .log()
          .info("using the cluster that this prefix remembers, since --world local is not given");
    }
    if (context.role() != StoreContext.Role.VISITOR) {
      migrateData(context, memory, setup.security().mode().scheme());
      if (setup.security().mode() == Security.Mode.PLAINTEXT) {
        context
            .log()
            .warn(
                "--allow-plaintext lets whoever reaches the cluster, and any user of this machine,"
                    + " write to the World");
      }
    }
    memory.reconsider(setup, new DataFolder(context.folder()).holdsMember());
    return new ClusterStore(context, setup, memory, connector);
  }

  /** Lets a member's data be used after TLS has been turned on or off. */
  private void migrateData(StoreContext context, Memory memory, String scheme) throws Failure {
    Path data = new DataFolder(context.folder()).path();
    boolean due = !memory.scheme().equals(scheme) && memory.member() != 0 && Files.exists(data);
    memory.useScheme(scheme);
    try {
      if (due) {
        context.log().info("changing the members' stored URLs to " + scheme + "://");
        connector.migratePeerUrls(data, scheme, context.machine().disk());
        memory.save();
      }
    } catch (IOException e) {
      throw new Failure(
          "the members' stored URLs cannot be changed to %s://: %s; if other hosts hold the cluster's data, delete %s and join them with --seeds"
              .formatted(scheme, e.getMessage(), context.folder()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("Tend was stopped while it changed the members' stored URLs");
    }
  }
}
