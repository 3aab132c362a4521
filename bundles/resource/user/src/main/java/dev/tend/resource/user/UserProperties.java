package dev.tend.resource.user;

import dev.tend.api.Sha256;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Accounts;
import dev.tend.kit.accounts.LocalAccounts;
import dev.tend.kit.accounts.LocalAccounts.GroupEntry;
import dev.tend.kit.accounts.LocalAccounts.UserEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Some or all of a user's properties, as texts by key. Membership of each group has a key of its
 * own, so that an undo can take back one and leave the rest.
 */
record UserProperties(Map<String, String> values) {
  static final String UID = "uid";
  static final String GROUP = "group";
  static final String COMMENT = "comment";
  static final String HOME = "homedir";
  static final String SHELL = "shell";
  static final String HASH = "password_hash";
  static final String IN_GROUP = "in group ";
  static final String YES = "yes";
  static final String NO = "no";

  private static final Set<String> COLUMNS = Set.of(UID, GROUP, COMMENT, HOME, SHELL, HASH);

  UserProperties {
    values = Collections.unmodifiableMap(new TreeMap<>(values));
  }

  /** Reads a user's properties. One from the name service has only its local memberships. */
  static UserProperties found(LocalAccounts local, String name, boolean withHash)
      throws IOException {
    Map<String, String> values = new HashMap<>();
    for (GroupEntry group : local.groups()) {
      if (group.members().contains(name)) {
        values.put(IN_GROUP + group.name(), YES);
      }
    }
    UserEntry user = local.user(name).orElse(null);
    if (user != null) {
      values.put(UID, user.uid());
      // The group is stored by name, which stays right when the group gets another number.
      values.put(GROUP, local.groupName(user.gid()).orElse(user.gid()));
      values.put(COMMENT, user.comment());
      values.put(HOME, user.home().replaceFirst("(?<=.)/+$", ""));
      values.put(SHELL, user.shell());
      if (withHash) {
        values.put(HASH, local.shadowColumns(name).map(it -> it.get(1)).orElse(user.password()));
      }
    }
    return new UserProperties(values);
  }

  static UserProperties wanted(
      UserSpec want, UserProperties found, LocalAccounts local, Accounts accounts)
      throws IOException {
    Map<String, String> values = new HashMap<>();
    want.uid().ifPresent(uid -> values.put(UID, uid.toString()));
    want.comment().ifPresent(comment -> values.put(COMMENT, comment));
    want.homedir().ifPresent(home -> values.put(HOME, home.toString()));
    want.shell().ifPresent(shell -> values.put(SHELL, shell.toString()));
    want.passwordHash().ifPresent(hash -> values.put(HASH, hash));
    if (want.primaryGroup().isPresent()) {
      String group = want.primaryGroup().get();
      Optional<String> gid = local.group(group).map(GroupEntry::gid);
      if (gid.isEmpty()) {
        gid = accounts.gid(group).map(String::valueOf);
      }
      values.put(GROUP, gid.isPresent() ? local.groupName(gid.get()).orElse(gid.get()) : group);
    }
    if (want.membership() == UserSpec.Membership.EXACT) {
      found.groups(YES).forEach(group -> values.put(IN_GROUP + group, NO));
    }
    want.groups().orElse(List.of()).forEach(group -> values.put(IN_GROUP + group, YES));
    return new UserProperties(values);
  }

  /** Picks the properties out of what the ledger has stored, which has other keys too. */
  static UserProperties fromLedger(Map<String, String> stored) {
    return new UserProperties(stored)
        .only(key -> COLUMNS.contains(key) || key.startsWith(IN_GROUP));
  }

  boolean isLocal() {
    return has(UID);
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  boolean isEmpty() {
    return values.isEmpty();
  }

  String get(String key) {
    return values.getOrDefault(key, key.startsWith(IN_GROUP) ? NO : "");
  }

  /** The groups whose membership has this value, {@link #YES} or {@link #NO}. */
  List<String> groups(String answer) {
    return values.keySet().stream()
        .filter(key -> key.startsWith(IN_GROUP) && get(key).equals(answer))
        .map(key -> key.substring(IN_GROUP.length()))
        .toList();
  }

  UserProperties only(Predicate<String> keys) {
    Map<String, String> kept = new HashMap<>(values);
    kept.keySet().removeIf(keys.negate());
    return new UserProperties(kept);
  }

  UserProperties with(String key, String value) {
    Map<String, String> more = new HashMap<>(values);
    more.put(key, value);
    return new UserProperties(more);
  }

  UserProperties differingFrom(UserProperties found) {
    return only(key -> !get(key).equals(found.get(key)));
  }

  /** Replaces the password hash with a digest. The salt keeps that from being guessed. */
  UserProperties redacted() {
    return has(HASH) ? with(HASH, "sha256:" + Sha256.hex(get(HASH))) : this;
  }

  /** The change that gives a user these properties, and creates it unless it exists. */
  Change changeFrom(UserProperties found, boolean exists, Action action) {
    List<Diff> diffs =
        new ArrayList<>(exists ? List.of() : List.of(Diff.of("state", "absent", "exists")));
    for (String key : values.keySet()) {
      Optional<String> old = Optional.of(found.get(key)).filter(text -> !text.isEmpty());
      diffs.add(
          key.equals(HASH)
              ? Diff.of(key, old.map(_ -> "(hidden)"), "(another, hidden)")
              : Diff.of(key, old, get(key)));
    }
    return Finding.change(exists ? Change.Verb.UPDATE : Change.Verb.CREATE, diffs, action);
  }

  @Override
  public String toString() {
    return redacted().values.toString();
  }
}
