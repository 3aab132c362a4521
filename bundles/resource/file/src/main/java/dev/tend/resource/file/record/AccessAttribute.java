package dev.tend.resource.file.record;

import dev.tend.api.machine.Access;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.FileOwnership;
import java.util.OptionalLong;

/** The parts of an entry's access, each of which is recorded and put back on its own. */
public enum AccessAttribute {
  OWNER(RecordedAspect.OWNER),
  GROUP(RecordedAspect.GROUP),
  MODE(RecordedAspect.MODE);

  public final RecordedAspect aspect;

  AccessAttribute(RecordedAspect aspect) {
    this.aspect = aspect;
  }

  public long of(Status status) {
    return switch (this) {
      case OWNER -> status.owner();
      case GROUP -> status.group();
      case MODE -> status.mode();
    };
  }

  public OptionalLong of(Access access) {
    return switch (this) {
      case OWNER -> access.owner();
      case GROUP -> access.group();
      case MODE ->
          access.mode().isEmpty()
              ? OptionalLong.empty()
              : OptionalLong.of(access.mode().getAsInt());
    };
  }

  public String text(long value) {
    return this == MODE ? FileOwnership.octal((int) value) : String.valueOf(value);
  }

  public Access set(Access access, String text) {
    return switch (this) {
      case OWNER -> access.withOwner(Long.parseLong(text));
      case GROUP -> access.withGroup(Long.parseLong(text));
      case MODE -> access.withMode(Integer.parseInt(text, 8));
    };
  }
}
