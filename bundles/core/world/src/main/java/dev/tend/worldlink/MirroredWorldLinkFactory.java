package dev.tend.worldlink;

import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.engine.world.WorldLink;
import org.osgi.service.component.annotations.Component;

/** The service through which the engine gets a {@link MirroredWorldLink} on any store. */
@Component
public final class MirroredWorldLinkFactory implements WorldLink.Factory {
  @Override
  public WorldLink make(WorldLink.Options options, Store.Opener stores, Store.Opener local)
      throws Failure {
    MirroredWorldLink link = new MirroredWorldLink(options, stores);
    try {
      link.begin(local);
    } catch (InterruptedException e) {
      // The link goes on connecting, and the caller will notice the interrupt.
      Thread.currentThread().interrupt();
    }
    return link;
  }
}
