package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.engine.Observer;
import dev.tend.engine.schedule.Lock;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.world.Claim;
import dev.tend.engine.world.WorldLink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Carries the scheduler's requests for locks to the World. For the scheduler's thread. */
final class Claims {
  private final Site site;
  private final Map<Lock, Claim> claims = new HashMap<>();
  private final Map<Lock, Claim.State> told = new HashMap<>();

  Claims(Site site) {
    this.site = site;
  }

  void request(Lock lock, Scheduler scheduler) {
    try {
      WorldLink link = site.world.link();
      claims.put(
          lock, link.claim(lock.name(), lock.size(), () -> site.post(() -> pass(lock, scheduler))));

    } catch (Failure e) {
      site.warnings.once("the lock " + lock.name() + " cannot be taken: " + e.message());
    }
  }

  /** A process that has been frozen must not act on a lock that has run out meanwhile. */
  void confirm(Scheduler scheduler) {
    List.copyOf(claims.keySet()).forEach(lock -> pass(lock, scheduler));
  }

  private void pass(Lock lock, Scheduler scheduler) {
    Claim claim = claims.get(lock);
    if (claim != null) {
      Claim.State state = claim.state();
      if (state != Claim.State.WAITING && told.put(lock, state) != state) {
        tell(lock, state == Claim.State.HELD ? "taken" : "lost");
      } else if (!told.containsKey(lock)) {
        tellWhoHolds(lock);
      }
      scheduler.lockChanged(lock, state);
    }
  }

  /** The holders may become known only after the request: at first contact, or by a lost race. */
  private void tellWhoHolds(Lock lock) {
    List<String> holders = Objects.requireNonNull(site.world.ifOpen()).holdersOf(lock.name());
    if (holders.size() >= lock.size() && !holders.contains(site.world.hostname())) {
      told.put(lock, Claim.State.WAITING);
      tell(lock, "waiting for " + String.join(", ", holders));
    }
  }

  void release(Lock lock) {
    Claim claim = claims.remove(lock);
    if (claim != null) {
      claim.release();
    }
    if (told.remove(lock) == Claim.State.HELD) {
      tell(lock, "released");
    }
  }

  void keepAfterExit() {
    claims.values().forEach(Claim::keepAfterExit);
  }

  private void tell(Lock lock, String what) {
    site.observer.log(Observer.Level.INFO, "lock " + lock.name(), what);
  }
}
