package dev.tend.engine.log;

import dev.tend.engine.Observer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Gives each warning once in a run, however many watches or resources have cause for it. */
public final class OneTimeWarnings {
  public final Observer observer;
  private final Set<String> given = ConcurrentHashMap.newKeySet();

  public OneTimeWarnings(Observer observer) {
    this.observer = observer;
  }

  public void once(String message) {
    if (given.add(message)) {
      observer.log(Observer.Level.WARN, "", message);
    }
  }
}
