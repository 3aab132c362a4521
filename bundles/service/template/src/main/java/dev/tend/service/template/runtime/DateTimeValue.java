package dev.tend.service.template.runtime;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What {@code to_datetime} gives: Python's {@code datetime}, without a time zone. */
public record DateTimeValue(LocalDateTime time) implements TemplateObject {
  /** The difference of two, which is Python's {@code timedelta}. */
  record Difference(Duration duration) implements TemplateObject {
    private static final long DAY = 86_400;

    @Override
    public @Nullable Object attribute(String name) {
      return switch (name) {
        case "days" -> Math.floorDiv(duration.toSeconds(), DAY);
        case "seconds" -> Math.floorMod(duration.toSeconds(), DAY);
        case "total_seconds" ->
            (TemplateFunction) _ -> duration.toSeconds() + duration.toNanosPart() / 1e9;
        default -> null;
      };
    }

    @Override
    public boolean isPrintable() {
      return true;
    }

    @Override
    public String toString() {
      long days = Math.floorDiv(duration.toSeconds(), DAY);
      Duration rest = duration.minusDays(days);
      return (days == 0 ? "" : days + (Math.abs(days) == 1 ? " day, " : " days, "))
          + String.format(
              Locale.ROOT,
              "%d:%02d:%02d",
              rest.toHours(),
              rest.toMinutesPart(),
              rest.toSecondsPart())
          + fraction(rest.toNanosPart());
    }
  }

  Difference minus(DateTimeValue earlier) {
    return new Difference(Duration.between(earlier.time, time));
  }

  @Override
  public @Nullable Object attribute(String name) {
    return switch (name) {
      case "year" -> (long) time.getYear();
      case "month" -> (long) time.getMonthValue();
      case "day" -> (long) time.getDayOfMonth();
      case "hour" -> (long) time.getHour();
      case "minute" -> (long) time.getMinute();
      case "second" -> (long) time.getSecond();
      case "weekday" -> (TemplateFunction) _ -> time.getDayOfWeek().getValue() - 1L;
      case "isoformat" -> (TemplateFunction) _ -> toString().replace(' ', 'T');
      case "strftime" -> (TemplateFunction) this::format;
      default -> null;
    };
  }

  @Override
  public boolean isPrintable() {
    return true;
  }

  private String format(List<Object> arguments) {
    if (arguments.size() != 1 || arguments.getFirst() instanceof Invocation.NamedArgument) {
      throw new TemplateException("strftime takes one format, as in strftime('%Y-%m-%d')");
    }
    return DateFormats.format(time, Conversions.toText(arguments.getFirst()), false);
  }

  private static String fraction(int nanos) {
    return nanos == 0 ? "" : String.format(Locale.ROOT, ".%06d", nanos / 1000);
  }

  @Override
  public String toString() {
    return DateFormats.format(time, "%F %T", false)
        + fraction(time.get(ChronoField.NANO_OF_SECOND));
  }
}
