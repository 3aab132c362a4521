package dev.tend.resource.file;

import dev.tend.api.machine.Access;
import dev.tend.api.machine.Status;
import java.util.OptionalLong;

/** The parts of an entry's access, each of which is recorded and put back on its own. */
enum Attribute {
  OWNER(Aspect.OWNER),
  GROUP(Aspect.GROUP),
  MODE(Aspect.MODE);

  final Aspect aspect;

  Attribute(Aspect aspect) {
    this.aspect = aspect;
  }

  long of(Status status) {
    return switch (this) {
      case OWNER -> status.owner();
      case GROUP -> status.group();
      case MODE -> status.mode();
    };
  }

  OptionalLong of(Access access) {
    return switch (this) {
      case OWNER -> access.owner();
      case GROUP -> access.group();
      case MODE ->
          access.mode().isEmpty()
              ? OptionalLong.empty()
              : OptionalLong.of(access.mode().getAsInt());
    };
  }

  String text(long value) {
    return this == MODE ? Mode.octal((int) value) : String.valueOf(value);
  }

  Access set(Access access, String text) {
    return switch (this) {
      case OWNER -> access.withOwner(Long.parseLong(text));
      case GROUP -> access.withGroup(Long.parseLong(text));
      case MODE -> access.withMode(Integer.parseInt(text, 8));
    };
  }
}
