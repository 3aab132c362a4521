package dev.tend.engine.log;

import dev.tend.api.Log;
import dev.tend.engine.Observer;
import dev.tend.engine.bind.ResourceSecrets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Gives each warning once in a run, however many watches or resources have cause for it. */
public final class OneTimeWarnings {
  private final Observer observer;
  private final Set<String> given = ConcurrentHashMap.newKeySet();

  public OneTimeWarnings(Observer observer) {
    this.observer = observer;
  }

  /** A log for lines that need no origin, and may repeat. */
  public Log log() {
    return new PluginLog(observer, "", ResourceSecrets.NONE);
  }

  public void once(String message) {
    if (given.add(message)) {
      observer.log(Observer.Level.WARN, "", message);
    }
  }
}
