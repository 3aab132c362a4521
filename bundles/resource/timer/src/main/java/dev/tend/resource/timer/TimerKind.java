package dev.tend.resource.timer;

import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Watches;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Changes at every tick, and so notifies what comes after it. The engine keeps the time. */
@Component
@Kind("timer")
public final class TimerKind implements Resource<TimerKind.Spec> {
  @Doc(
      "Notifies the resources after it at an interval, unless their edge says notify: false. It"
          + " holds nothing up at start. Notifying a timer counts as a tick and restarts the"
          + " interval.")
  public record Spec(
      @Doc("Seconds between ticks.") @Range(min = 1, max = 0xFFFF_FFFFL) long interval) {}

  @Override
  public Finding check(Spec want, Context context) {
    return switch (context.cause()) {
      case START, RECHECK -> Finding.inOrder();
      case EVENT -> tick(Change.Verb.UPDATE, want);
      case REFRESH -> tick(Change.Verb.REFRESH, want);
    };
  }

  private static Change tick(Change.Verb verb, Spec want) {
    Diff diff = Diff.of("tick", Optional.empty(), "next in " + want.interval() + " s");
    return Finding.change(verb, List.of(diff), () -> {}).always();
  }

  @Override
  public void watch(Spec want, Watches watches) {
    watches.every(Duration.ofSeconds(want.interval()));
  }

  @Override
  public boolean notifiesByDefault() {
    return true;
  }
}
