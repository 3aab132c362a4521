package dev.tend.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tend.api.Failure;
import dev.tend.api.machine.Accounts;
import dev.tend.linux.libc.CFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the C library every time, because a command may just have made the account. */
public final class NameService implements Accounts {
  private static final int ENOENT = 2;
  private static final int ESRCH = 3;
  private static final int EINTR = 4;
  private static final int ERANGE = 34;

  // Offsets in struct passwd and struct group, which begin alike.
  private static final int NAME = 0;
  private static final int ID = 16;
  private static final int PRIMARY_GROUP = 20;
  private static final int HOME = 32;
  private static final int ENTRY_SIZE = 48;

  /** The next number is (uid_t) -1, which system calls read as "leave it as it is". */
  private static final long LARGEST_ID = 0xFFFF_FFFEL;

  private static final int LARGEST_BUFFER = 64 << 20;

  /** Linked on first use, so that numbers alone never load the native linker. */
  private static final class C {
    static final CFunction GETPWNAM = new CFunction("getpwnam_r");
    static final CFunction GETPWUID = new CFunction("getpwuid_r");
    static final CFunction GETGRNAM = new CFunction("getgrnam_r");
  }

  @Override
  public Optional<User> user(String nameOrId) throws Failure {
    try (Arena arena = Arena.ofConfined()) {
      Entry entry;
      if (isNumber(nameOrId)) {
        Optional<Long> id = id(nameOrId);
        entry = id.isEmpty() ? null : find(C.GETPWUID, id.get(), nameOrId, arena);
      } else {
        entry = findByName(C.GETPWNAM, nameOrId, arena);
      }
      if (entry == null) {
        return Optional.empty();
      }
      Path home = Path.of(entry.text(HOME));
      return Optional.of(new User(entry.text(NAME), entry.id(ID), entry.id(PRIMARY_GROUP), home));
    }
  }

  @Override
  public Optional<Long> uid(String nameOrId) throws Failure {
    return isNumber(nameOrId) ? id(nameOrId) : idByName(C.GETPWNAM, nameOrId);
  }

  @Override
  public Optional<Long> gid(String nameOrId) throws Failure {
    return isNumber(nameOrId) ? id(nameOrId) : idByName(C.GETGRNAM, nameOrId);
  }

  private static boolean isNumber(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty();
  }

  private static Optional<Long> id(String digits) {
    try {
      long id = Long.parseLong(digits);
      return id <= LARGEST_ID ? Optional.of(id) : Optional.empty();
    } catch (NumberFormatException tooLarge) {
      return Optional.empty();
    }
  }

  private static Optional<Long> idByName(CFunction lookup, String name) throws Failure {
    try (Arena arena = Arena.ofConfined()) {
      Entry entry = findByName(lookup, name, arena);
      return entry == null ? Optional.empty() : Optional.of(entry.id(ID));
    }
  }

  private static @Nullable Entry findByName(CFunction lookup, String name, Arena arena)
      throws Failure {
    // C would read "root\0x" as "root".
    if (name.isEmpty() || name.indexOf('\0') >= 0) {
      return null;
    }
    return find(lookup, arena.allocateFrom(name).address(), name, arena);
  }

  private static @Nullable Entry find(CFunction lookup, long key, String shown, Arena arena)
      throws Failure {
    MemorySegment fields = arena.allocate(ENTRY_SIZE, Long.BYTES);
    MemorySegment found = arena.allocate(JAVA_LONG);
    for (int size = 1024; ; size *= 4) {
      MemorySegment texts = arena.allocate(size);
      int error = lookup.callInt(key, fields.address(), texts.address(), size, found.address());
      if (error == 0 || error == ENOENT || error == ESRCH) {
        return found.get(JAVA_LONG, 0) == 0 ? null : new Entry(fields);
      }
      if ((error != ERANGE && error != EINTR) || size >= LARGEST_BUFFER) {
        throw new Failure(
            "cannot look up \"%s\": the name service gave error %s; check the sources in /etc/nsswitch.conf"
                .formatted(shown, error));
      }
    }
  }

  private record Entry(MemorySegment fields) {
    long id(int offset) {
      return Integer.toUnsignedLong(fields.get(JAVA_INT, offset));
    }

    /** A name service module may point to constants of its own, outside the caller's buffer. */
    String text(int offset) {
      long address = fields.get(JAVA_LONG, offset);
      return address == 0
          ? ""
          : MemorySegment.ofAddress(address).reinterpret(LARGEST_BUFFER).getString(0);
    }
  }
}
