package dev.tend.world.local;

import dev.tend.api.world.Store;
import dev.tend.api.world.StoreContext;
import dev.tend.api.world.WorldName;
import org.osgi.service.component.annotations.Component;

/** Opens local stores. Nothing is created until something is written. */
@Component
@WorldName("local")
public final class LocalStoreOpener implements Store.Opener {
  @Override
  public boolean isShared() {
    return false;
  }

  @Override
  public Store open(StoreContext context) {
    return new LocalStore(context.folder(), context.machine());
  }
}
