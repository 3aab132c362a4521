package dev.tend.engine.log;

import dev.tend.api.Log;
import dev.tend.engine.Observer;
import dev.tend.engine.bind.ResourceSecrets;

/** Passes a plugin's lines to the observer, with their origin and without their secrets. */
public record PluginLog(Observer observer, String origin, ResourceSecrets secrets) implements Log {
  @Override
  public void debug(String message) {
    observer.log(Observer.Level.DEBUG, origin, secrets.mask(message));
  }

  @Override
  public void info(String message) {
    observer.log(Observer.Level.INFO, origin, secrets.mask(message));
  }

  @Override
  public void warn(String message) {
    observer.log(Observer.Level.WARN, origin, secrets.mask(message));
  }
}
