package dev.tend.world.cluster.config;

import dev.tend.api.Log;
import dev.tend.api.machine.Machine;
import dev.tend.api.world.StoreContext;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * The context of a lone server that remote hosts reach through tunnels. Its ports and credentials
 * change with each run, so its data lies apart from that of any cluster that the prefix is in.
 */
public record AdHoc(StoreContext usual) implements StoreContext {
  static final String OPTION = "ad-hoc";

  public static StoreContext place(StoreContext context) {
    return context.options().containsKey(OPTION) ? new AdHoc(context) : context;
  }

  @Override
  public Path folder() {
    return usual.folder().resolveSibling("remote");
  }

  @Override
  public Role role() {
    return usual.role();
  }

  @Override
  public boolean noop() {
    return usual.noop();
  }

  @Override
  public Map<String, String> options() {
    return usual.options();
  }

  @Override
  public String hostname() {
    return usual.hostname();
  }

  @Override
  public Machine machine() {
    return usual.machine();
  }

  @Override
  public Log log() {
    return usual.log();
  }

  @Override
  public void reportProblem(Optional<String> problem) {
    usual.reportProblem(problem);
  }

  @Override
  public void serverStartedAlone() {
    usual.serverStartedAlone();
  }

  @Override
  public void fail(String message) {
    usual.fail(message);
  }
}
