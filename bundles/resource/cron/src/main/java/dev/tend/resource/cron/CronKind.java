package dev.tend.resource.cron;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Identity;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Recheck;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.kit.Presence;
import dev.tend.kit.PropertyHistory;
import dev.tend.service.systemd.Bus;
import dev.tend.service.systemd.UnitName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** A timer of systemd, with its file. */
@Component
@Kind("cron")
public final class CronKind implements Resource<CronKind.Spec> {
  /** Whether it starts at boot. */
  public enum AtBoot {
    ENABLED,
    DISABLED
  }

  /** The setting that takes the time. As an enum, the schema would list it in lower case. */
  public record Trigger(String setting) {
    private static final List<String> SETTINGS =
        List.of(
            "OnCalendar",
            "OnActiveSec",
            "OnBootSec",
            "OnStartupSec",
            "OnUnitActiveSec",
            "OnUnitInactiveSec");

    public static Trigger parse(String text) {
      return SETTINGS.stream()
          .filter(text::equalsIgnoreCase)
          .findFirst()
          .map(Trigger::new)
          .orElseThrow(
              () -> new IllegalArgumentException("use one of " + String.join(", ", SETTINGS)));
    }

    /** Whether it counts from the unit's last run, so that the first needs another trigger. */
    boolean followsLastRun() {
      return setting.startsWith("OnUnit");
    }

    boolean takesSpan() {
      return setting.endsWith("Sec");
    }

    @Override
    public String toString() {
      return setting;
    }
  }

  /** The name of a timer, in which {@code .timer} may be left out. */
  public record TimerName(UnitName unit) {
    public static TimerName parse(String text) {
      return new TimerName(UnitName.parse(text.endsWith(".timer") ? text : text + ".timer"));
    }

    @Override
    public String toString() {
      return unit.text();
    }
  }

  @Doc(
      "A systemd timer, which starts a unit at set times. Tend writes its file and keeps it running.")
  public record Spec(
      @Identity @DefaultsToName @Doc("The timer's name, with or without .timer.") TimerName timer,
      @Doc("The unit that it starts. By default, the service of the same name.")
          Optional<UnitName> unit,
      @Default("exists") @Doc("Whether the timer is there.") Presence state,
      @Default("enabled") @Doc("Whether it starts at boot.") AtBoot startup,
      @Identity @Doc("Uses the systemd of the user who runs Tend, and not the machine's.")
          boolean session,
      @Default("OnCalendar")
          @Doc(
              "OnCalendar, OnActiveSec, OnBootSec, OnStartupSec, OnUnitActiveSec or OnUnitInactiveSec, as in systemd.timer(5).")
          Trigger trigger,
      @Doc(
              "A calendar event such as daily, or for other triggers a span such as 15min. Required unless absent.")
          Optional<String> time,
      @Doc("How late it may be, as a span. systemd's default is a minute.")
          Optional<String> accuracysec,
      @Doc("Delays each start by a random span of up to this.") Optional<String> randomizeddelaysec,
      @Doc("Catches up on a calendar event that passed while the timer was off.")
          boolean persistent,
      @Doc("Wakes the machine from suspend.") boolean wakesystem,
      @Default("true")
          @Doc("Stays active after its last event. If false, a stopped timer is not started again.")
          boolean remainafterelapse,
      @Doc("One line that describes it.") Optional<String> description) {

    Bus bus() {
      return Bus.of(session);
    }

    Path file() {
      return bus().unitFolder().resolve(timer.unit().text());
    }

    UnitName target() {
      return unit.orElseGet(() -> new UnitName(timer.unit().stem() + ".service"));
    }
  }

  @Override
  public void validate(Spec want, Objections objections) {
    TimerFileFormat.validate(want, objections);
  }

  @Override
  public Finding check(Spec want, Context context) throws IOException, InterruptedException {
    return TimerCheck.find(want, context).check();
  }

  @Override
  public Finding undo(Spec want, Past past, Context context)
      throws IOException, InterruptedException {
    return TimerCheck.find(want, context).undo(new PropertyHistory(past));
  }

  @Override
  public void watch(Spec want, Watches watches) throws IOException, InterruptedException {
    watches.add(watches.use(want.bus()).watch(want.timer().unit(), watches.signal()));
    watches.path(want.file());
  }

  @Override
  public List<Provider<?>> providers(Spec want) {
    return List.of(want.bus());
  }

  @Override
  public Uids uids(Spec want) {
    Bus bus = want.bus();
    Uids own =
        Uids.ownsPath(want.file())
            .rechecked(Recheck.AFTER_ANY_CHANGE)
            .owns(bus.uid(want.timer().unit()));
    Uids uids = bus.withNeedsForFilesOf(want.target(), own.needs(bus.uid(want.target())));
    return want.state() == Presence.ABSENT ? uids.absent() : uids;
  }
}
