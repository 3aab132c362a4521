package dev.tend.worldlink;

import dev.tend.api.Log;
import dev.tend.api.machine.Machine;
import dev.tend.api.world.StoreContext;
import dev.tend.engine.world.WorldLink;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** What a store is opened with. */
record LinkStoreContext(
    WorldLink.Options terms, String hostname, Path folder, Reachability contact, HostExpiry expiry)
    implements StoreContext {
  @Override
  public Role role() {
    return terms.role();
  }

  @Override
  public boolean noop() {
    return terms.readOnly();
  }

  @Override
  public Map<String, String> options() {
    return terms.choice().options();
  }

  @Override
  public Machine machine() {
    return terms.machine();
  }

  @Override
  public Log log() {
    return terms.log();
  }

  @Override
  public void reportProblem(Optional<String> problem) {
    contact.reportProblem(problem);
  }

  @Override
  public void serverStartedAlone() {
    expiry.serverStartedAlone();
  }

  @Override
  public void fail(String message) {
    contact.fail(message);
  }
}
