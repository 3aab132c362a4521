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

/** The fields {@code owner} and {@code group}, each a name or a number. */
public record FileOwnership(Optional<String> owner, Optional<String> group) {
  public Uids addNeeds(Uids uids) {
    Uids withOwner = owner.map(name -> uids.needs(Uid.user(name))).orElse(uids);
    return group.map(name -> withOwner.needs(Uid.group(name))).orElse(withOwner);
  }

  /** Why it cannot be resolved yet. */
  public Optional<String> missingAccount(Accounts accounts) throws IOException {
    if (owner.isPresent() && accounts.uid(owner.get()).isEmpty()) {
      return Optional.of(lacking("user", owner.get()));
    }
    if (group.isPresent() && accounts.gid(group.get()).isEmpty()) {
      return Optional.of(lacking("group", group.get()));
    }
    return Optional.empty();
  }

  public Access resolve(Accounts accounts) throws IOException {
    Access access = Access.KEEP;
    if (owner.isPresent()) {
      String name = owner.get();
      access =
          access.withOwner(
              accounts.uid(name).orElseThrow(() -> new Failure(lacking("user", name))));
    }
    if (group.isPresent()) {
      String name = group.get();
      access =
          access.withGroup(
              accounts.gid(name).orElseThrow(() -> new Failure(lacking("group", name))));
    }
    return access;
  }

  /** What an entry lacks of an access. */
  public static List<Diff> diffs(Status found, Access wanted) {
    List<Diff> diffs = new ArrayList<>();
    if (wanted.mode().orElse(found.mode()) != found.mode()) {
      diffs.add(
          Diff.of(
              "mode", "%04o".formatted(found.mode()), "%04o".formatted(wanted.mode().getAsInt())));
    }
    if (wanted.owner().orElse(found.owner()) != found.owner()) {
      diffs.add(Diff.of("owner", found.owner(), wanted.owner().getAsLong()));
    }
    if (wanted.group().orElse(found.group()) != found.group()) {
      diffs.add(Diff.of("group", found.group(), wanted.group().getAsLong()));
    }
    return diffs;
  }

  /** An entry's mode, owner and group, as text for the ledger. */
  public static String encodeAccess(Status status) {
    return encodeAccess(status, Access.KEEP);
  }

  /** The same, once it has been given an access. */
  public static String encodeAccess(Status status, Access given) {
    return Integer.toOctalString(given.mode().orElse(status.mode()))
        + ":"
        + given.owner().orElse(status.owner())
        + ":"
        + given.group().orElse(status.group());
  }

  public static Access decodeAccess(String note) {
    String[] parts = note.split(":", -1);
    return Access.KEEP
        .withMode(Integer.parseInt(parts[0], 8))
        .withOwner(Long.parseLong(parts[1]))
        .withGroup(Long.parseLong(parts[2]));
  }

  private static String lacking(String sort, String name) {
    return "there is no " + sort + " \"" + name + "\"; create it first, or give a number";
  }
}
