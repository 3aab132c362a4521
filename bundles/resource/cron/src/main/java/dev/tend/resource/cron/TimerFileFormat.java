package dev.tend.resource.cron;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Objections;
import dev.tend.kit.Presence;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Validates and writes a timer's settings, so that no value can add a line or a specifier. */
final class TimerFileFormat {
  private static final Pattern EVENT = Pattern.compile(" *[\\w*@][\\w *,.:/~+@-]*");
  private static final String UNIT =
      "(?:[mu]?s|[mu]?sec|seconds?|m|min|minutes?|h|hr|hours?|d|days?|w|weeks?|M|months?|y|years?)";
  private static final Pattern SPAN =
      Pattern.compile("(?: *+\\d++(?:\\.\\d++)? *+" + UNIT + "?){1,12} *");

  private TimerFileFormat() {}

  static void validate(CronKind.Spec want, Objections objections) {
    if (want.time().isEmpty() && want.state() == Presence.EXISTS) {
      objections.reject("time", "a timer needs a time, such as daily");
    }
    if (want.trigger().takesSpan()) {
      requireSpan("time", want.time(), objections);
    } else if (!want.time().stream().allMatch(EVENT.asMatchPredicate())) {
      objections.reject(
          "time", "the time must be a calendar event, such as daily or Mon *-*-* 04:00");
    }
    requireSpan("accuracysec", want.accuracysec(), objections);
    requireSpan("randomizeddelaysec", want.randomizeddelaysec(), objections);
    String description = want.description().orElse("");
    if (description.chars().anyMatch(Character::isISOControl)
        || description.strip().endsWith("\\")) {
      objections.reject(
          "description", "the description must be one line, and not end in a backslash");
    }
    if (want.target().text().endsWith(".timer")) {
      objections.reject("unit", "a timer cannot start a timer; name a service");
    }
  }

  private static void requireSpan(String field, Optional<String> value, Objections objections) {
    if (!value.stream().allMatch(SPAN.asMatchPredicate())) {
      objections.reject(field, field + " must be a span of time, such as 90s or 1h 30min");
    }
  }

  /** The lines of a timer's file that say when it fires. */
  static List<String> scheduleOf(Optional<Bytes> text) {
    return text.map(Bytes::lossyText)
        .orElse("")
        .lines()
        .filter(line -> line.startsWith("On") || line.startsWith("Persistent="))
        .toList();
  }

  /** The same timer, with the last date that systemd knows as its only event. */
  static Bytes withScheduleThatNeverFires(Bytes text) {
    return Bytes.utf8(text.lossyText() + "\n[Timer]\nOnCalendar=\nOnCalendar=2199-12-31\n");
  }

  static Bytes render(CronKind.Spec want) {
    String description = want.description().orElse("Timer for " + want.target());
    return Bytes.utf8(
        """
        # Written by Tend, which puts back any change.
        [Unit]
        Description=%s

        [Timer]
        Unit=%s
        %s=%s
        %s%s%sPersistent=%s
        WakeSystem=%s
        RemainAfterElapse=%s

        [Install]
        WantedBy=timers.target
        """
            .formatted(
                description.replace("%", "%%"),
                want.target(),
                want.trigger(),
                want.time().orElse(""),
                // OnActiveSec would also do, but fires once more after each reload of systemd.
                want.trigger().followsLastRun()
                    ? "OnStartupSec=" + want.time().orElse("") + "\n"
                    : "",
                want.accuracysec().map(it -> "AccuracySec=" + it + "\n").orElse(""),
                want.randomizeddelaysec().map(it -> "RandomizedDelaySec=" + it + "\n").orElse(""),
                want.persistent(),
                want.wakesystem(),
                want.remainafterelapse()));
  }
}
