package dev.tend.engine;

import java.time.Duration;
import java.util.Map;

/**
 * Which World a host takes part in.
 *
 * @param options see {@link dev.tend.api.world.StoreContext#options}
 * @param hostTtl how long other hosts go on seeing this one after it has fallen silent
 */
public record WorldChoice(String name, Map<String, String> options, Duration hostTtl) {
  /** The default, which needs no server. */
  public static final WorldChoice LOCAL =
      new WorldChoice("local", Map.of(), Duration.ofSeconds(60));

  public WorldChoice {
    options = Map.copyOf(options);
  }

  public boolean isLocal() {
    return name.equals(LOCAL.name);
  }
}
