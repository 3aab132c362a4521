package dev.tend.resource.cron;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.kit.Presence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TimerFileFormatTest {
  private static CronKind.Spec timer(String trigger, String time, String description) {
    return new CronKind.Spec(
        CronKind.TimerName.parse("backup"),
        Optional.empty(),
        Presence.EXISTS,
        CronKind.AtBoot.ENABLED,
        false,
        CronKind.Trigger.parse(trigger),
        Optional.ofNullable(time),
        Optional.empty(),
        Optional.empty(),
        false,
        false,
        true,
        Optional.ofNullable(description));
  }

  private static String objections(CronKind.Spec want) {
    List<String> messages = new ArrayList<>();
    new CronKind().validate(want, (_, message) -> messages.add(message));
    return String.join("\n", messages);
  }

  @Test
  void valuesThatCouldAddALineOrASpecifierAreRefusedWithTheirCure() {
    assertThat(objections(timer("OnCalendar", "Mon *-*-* 04:00", "100% safe"))).isEmpty();
    assertThat(objections(timer("OnCalendar", "daily\nUnit=other.service", null)))
        .contains("must be a calendar event");
    assertThat(objections(timer("OnBootSec", "%H", null))).contains("must be a span of time");
    assertThat(objections(timer("OnCalendar", "daily", "goes on\\")))
        .contains("not end in a backslash");
    assertThat(objections(timer("OnCalendar", null, null))).contains("a timer needs a time");
  }

  @Test
  void theFileStartsTheServiceOfTheSameNameAndEscapesPercentSigns() {
    assertThat(
            TimerFileFormat.render(timer("oncalendar", "daily", "100% safe")).lossyText().lines())
        .contains("Description=100%% safe", "Unit=backup.service", "OnCalendar=daily");
  }

  @Test
  void aTimerThatCountsFromItsLastRunGetsATriggerForTheFirst() {
    Bytes file = TimerFileFormat.render(timer("OnUnitActiveSec", "1h", null));

    assertThat(TimerFileFormat.scheduleOf(Optional.of(file)))
        .containsExactly("OnUnitActiveSec=1h", "OnStartupSec=1h", "Persistent=false");
  }
}
