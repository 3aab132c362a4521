package dev.tend.kit.disk;

import dev.tend.api.Failure;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Accounts;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The fields {@code owner} and {@code group} of a kind, each a name or a number. */
public record FileOwnership(Optional<String> owner, Optional<String> group) {
  /** The same UIDs, which also need the user and the group. */
  public Uids addNeeds(Uids uids) {
    Uids withOwner = owner.isPresent() ? uids.needs(Uid.user(owner.get())) : uids;
    return group.isPresent() ? withOwner.needs(Uid.group(group.get())) : withOwner;
  }

  /** A reason for {@code Finding.unknown}, if the user or the group does not exist yet. */
  public Optional<String> missingAccount(Accounts accounts) throws IOException {
    if (owner.isPresent() && accounts.uid(owner.get()).isEmpty()) {
      return Optional.of(missing("user", owner.get()));
    }
    if (group.isPresent() && accounts.gid(group.get()).isEmpty()) {
      return Optional.of(missing("group", group.get()));
    }
    return Optional.empty();
  }

  /** An access with the ids of the owner and the group, and no mode. Fails if one is missing. */
  public Access resolve(Accounts accounts) throws IOException {
    Access access = Access.KEEP;
    if (owner.isPresent()) {
      access = access.withOwner(require(accounts.uid(owner.get()), "user", owner.get()));
    }
    if (group.isPresent()) {
      access = access.withGroup(require(accounts.gid(group.get()), "group", group.get()));
    }
    return access;
  }

  /** The diffs named {@code mode}, {@code owner} and {@code group} that setting an access makes. */
  public static List<Diff> diffs(Status found, Access wanted) {
    List<Diff> diffs = new ArrayList<>();
    if (wanted.mode().orElse(found.mode()) != found.mode()) {
      diffs.add(Diff.of("mode", octal(found.mode()), octal(wanted.mode().getAsInt())));
    }
    if (wanted.owner().orElse(found.owner()) != found.owner()) {
      diffs.add(Diff.of("owner", found.owner(), wanted.owner().getAsLong()));
    }
    if (wanted.group().orElse(found.group()) != found.group()) {
      diffs.add(Diff.of("group", found.group(), wanted.group().getAsLong()));
    }
    return diffs;
  }

  /** A mode as four octal digits. */
  public static String octal(int mode) {
    return Integer.toOctalString(010000 | mode).substring(1);
  }

  /** An entry's mode, owner and group as text for the ledger, which {@link #decodeAccess} reads. */
  public static String encodeAccess(Status status) {
    return encodeAccess(status, Access.KEEP);
  }

  /** The same for the entry as it will be once it has been given an access. */
  public static String encodeAccess(Status status, Access given) {
    return "%o:%s:%s"
        .formatted(
            given.mode().orElse(status.mode()),
            given.owner().orElse(status.owner()),
            given.group().orElse(status.group()));
  }

  /** Reads what {@link #encodeAccess} has written. */
  public static Access decodeAccess(String text) {
    String[] parts = text.split(":", -1);
    return Access.KEEP
        .withMode(Integer.parseInt(parts[0], 8))
        .withOwner(Long.parseLong(parts[1]))
        .withGroup(Long.parseLong(parts[2]));
  }

  private static long require(Optional<Long> id, String type, String name) throws Failure {
    return id.orElseThrow(() -> new Failure(missing(type, name)));
  }

  private static String missing(String type, String name) {
    return "there is no " + type + " \"" + name + "\"; create it first, or give a number";
  }
}
