package dev.tend.resource.msg;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A message, and its encoding for the journal and for syslog. */
record LogMessage(String body, int priority, Map<String, String> fields) {
  private static final String IDENTIFIER = "tend";
  private static final int FACILITY_DAEMON = 3;

  /** The priorities, each at the index of its number in syslog. */
  private static final List<String> PRIORITIES =
      List.of("emerg", "alert", "crit", "err", "warning", "notice", "info", "debug");

  /** The number of a priority, which is lower the more urgent it is. */
  static int priorityOf(String name) {
    return PRIORITIES.indexOf(
        PRIORITIES.stream().filter(name::equalsIgnoreCase).findAny().orElse("notice"));
  }

  /** The journal's native protocol. Every value carries its length, so it may hold any bytes. */
  byte[] forJournal() {
    Map<String, String> all = new LinkedHashMap<>();
    all.put("MESSAGE", body);
    all.put("PRIORITY", Integer.toString(priority));
    all.put("SYSLOG_IDENTIFIER", IDENTIFIER);
    fields.forEach((name, value) -> all.put(name.toUpperCase(Locale.ROOT), value));
    ByteArrayOutputStream datagram = new ByteArrayOutputStream();
    all.forEach((name, text) -> {
      byte[] value = text.getBytes(UTF_8);
      ByteBuffer length = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      datagram.writeBytes((name + "\n").getBytes(UTF_8));
      datagram.writeBytes(length.putLong(value.length).array());
      datagram.writeBytes(value);
      datagram.write('\n');
    });
    return datagram.toByteArray();
  }

  /** What syslog(3) writes. A NUL would end the message, and let the rest pass for another. */
  byte[] forSyslog() {
    String time =
        DateTimeFormatter.ofPattern("MMM ppd HH:mm:ss", Locale.ENGLISH)
            .format(ZonedDateTime.now(ZoneId.systemDefault()));
    String sender = IDENTIFIER + "[" + ProcessHandle.current().pid() + "]";
    String header = "<" + (FACILITY_DAEMON * 8 + priority) + ">" + time + " " + sender;
    return (header + ": " + body.replace('\0', ' ')).getBytes(UTF_8);
  }
}
