package dev.tend.service.template.runtime;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.WeekFields;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes dates in the formats of Python's {@code strftime}, in English. */
public final class DateFormats {
  private static final Pattern DIRECTIVE = Pattern.compile("(?s)%-?.?|[^%]+");

  private DateFormats() {}

  public static String format(LocalDateTime time, String format, boolean inUtc) {
    StringBuilder text = new StringBuilder();
    for (Matcher next = DIRECTIVE.matcher(format); next.find(); ) {
      String directive = next.group();
      SizeLimits.append(
          text,
          switch (directive) {
            case "%%" -> "%";
            case "%s" -> String.valueOf(time.toEpochSecond(ZoneOffset.UTC));
            case "%u" -> String.valueOf(time.getDayOfWeek().getValue());
            case "%w" -> String.valueOf(time.getDayOfWeek().getValue() % 7);
            case "%U" -> weekOfYear(time, WeekFields.of(DayOfWeek.SUNDAY, 7));
            case "%W" -> weekOfYear(time, WeekFields.of(DayOfWeek.MONDAY, 7));
            case "%V" -> twoDigits(time.get(WeekFields.ISO.weekOfWeekBasedYear()));
            case "%G" -> String.valueOf(time.get(WeekFields.ISO.weekBasedYear()));
            case "%z" -> inUtc ? "+0000" : "";
            case "%Z" -> inUtc ? "GMT" : "";
            default ->
                directive.startsWith("%")
                    ? DateTimeFormatter.ofPattern(javaPattern(directive), Locale.US).format(time)
                    : directive;
          });
    }
    return text.toString();
  }

  private static String weekOfYear(LocalDateTime time, WeekFields weeks) {
    return twoDigits(time.get(weeks.weekOfYear()));
  }

  private static String twoDigits(int number) {
    return (number < 10 ? "0" : "") + number;
  }

  public static LocalDateTime parse(String text, String format) {
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
    for (Matcher next = DIRECTIVE.matcher(format.replaceAll("\\s+", " ")); next.find(); ) {
      switch (next.group()) {
        case "%%" -> builder.appendLiteral('%');
        case "%Y" -> builder.parseStrict().appendValue(ChronoField.YEAR, 4).parseLenient();
        case "%y" ->
            builder.parseStrict().appendValueReduced(ChronoField.YEAR, 2, 2, 1969).parseLenient();
        case "%f" -> builder.appendFraction(ChronoField.MICRO_OF_SECOND, 1, 6, false);
        case String directive when directive.startsWith("%") ->
            builder.appendPattern(javaPattern(directive));
        case String literal -> builder.appendLiteral(literal);
      }
    }
    builder.parseDefaulting(ChronoField.YEAR, 1900);
    if (!format.contains("%j")) {
      builder
          .parseDefaulting(ChronoField.MONTH_OF_YEAR, 1)
          .parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
    }
    builder.parseDefaulting(
        format.contains("%I") ? ChronoField.AMPM_OF_DAY : ChronoField.HOUR_OF_DAY, 0);
    try {
      return LocalDateTime.parse(
          text.replaceAll("\\s+", " "),
          builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT));
    } catch (DateTimeException unfit) {
      throw new TemplateException("the text is no date in to_datetime's format");
    }
  }

  private static String javaPattern(String directive) {
    return switch (directive) {
      case "%Y" -> "uuuu";
      case "%y" -> "uu";
      case "%m" -> "MM";
      case "%-m" -> "M";
      case "%b" -> "MMM";
      case "%B" -> "MMMM";
      case "%d" -> "dd";
      case "%-d" -> "d";
      case "%e" -> "ppd";
      case "%j" -> "DDD";
      case "%a" -> "EEE";
      case "%A" -> "EEEE";
      case "%H" -> "HH";
      case "%-H" -> "H";
      case "%I" -> "hh";
      case "%p" -> "a";
      case "%M" -> "mm";
      case "%S" -> "ss";
      case "%f" -> "SSSSSS";
      case "%F" -> "uuuu-MM-dd";
      case "%D", "%x" -> "MM/dd/uu";
      case "%R" -> "HH:mm";
      case "%T", "%X" -> "HH:mm:ss";
      case "%c" -> "EEE MMM ppd HH:mm:ss uuuu";
      default ->
          throw new TemplateException(
              "a date's format knows %Y %y %m %b %B %d %e %j %a %A %H %I %p %M %S %f %F %D %R %T"
                  + " and %c");
    };
  }
}
