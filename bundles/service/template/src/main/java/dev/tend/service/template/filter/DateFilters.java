package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.DateFormats;
import dev.tend.service.template.runtime.DateTimeValue;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.TemplateException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** The filters that read and write dates. They use no clock and no time zone. */
final class DateFilters {
  static final String NAMES = "to_datetime strftime";

  private DateFilters() {}

  static Object apply(Invocation call) {
    if (call.name().equals("to_datetime")) {
      return new DateTimeValue(
          DateFormats.parse(call.strictText(), call.optionalText("format", "%Y-%m-%d %H:%M:%S")));
    }
    Object seconds = call.unlessNone("second");
    if (!call.flag("utc") || seconds == null) {
      throw new TemplateException(
          "strftime would depend on the clock or the time zone; write strftime(SECONDS, utc=true)");
    }
    long whole = (long) Math.floor(NumberFilters.fraction(seconds));
    return DateFormats.format(
        LocalDateTime.ofEpochSecond(whole, 0, ZoneOffset.UTC), call.strictText(), true);
  }
}
