package dev.tend.world.cluster;

import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.api.world.StoreContext;
import dev.tend.api.world.WorldName;
import dev.tend.world.etcd.client.Etcd;
import java.util.Map;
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
          Urls.split(options.getOrDefault(Setup.SEEDS, "")), Security.of(options).credentials());
    }
    StoreContext context = AdHoc.place(given);
    Memory memory = Memory.recall(context);
    Setup setup = Setup.of(context, memory);
    memory.reconsider(setup, new DataFolder(context.folder()).holdsMember());
    if (setup.security().credentials().isEmpty() && context.role() != StoreContext.Role.VISITOR) {
      context.log().warn(setup.security().warning());
    }
    return new ClusterStore(context, setup, memory, connector);
  }
}
