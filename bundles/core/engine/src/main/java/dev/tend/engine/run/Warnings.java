package dev.tend.engine.run;

import dev.tend.engine.Observer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Gives each warning once in a run, however many watches or resources have cause for it. */
final class Warnings {
  final Observer observer;
  private final Set<String> given = ConcurrentHashMap.newKeySet();

  Warnings(Observer observer) {
    this.observer = observer;
  }

  void once(String message) {
    if (given.add(message)) {
      observer.log(Observer.Level.WARN, "", message);
    }
  }
}
