package dev.tend.resource.msg;

/** The severity of a message, with syslog's numbers. */
enum SyslogPriority {
  EMERG(0),
  ALERT(1),
  CRIT(2),
  ERR(3),
  WARNING(4),
  NOTICE(5),
  INFO(6),
  DEBUG(7);

  final int number;

  SyslogPriority(int number) {
    this.number = number;
  }

  static SyslogPriority of(String name) {
    for (SyslogPriority priority : values()) {
      if (priority.name().equalsIgnoreCase(name)) {
        return priority;
      }
    }
    return NOTICE;
  }

  boolean isWarning() {
    return number <= WARNING.number;
  }
}
