package dev.tend.resource.user;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Uid;
import dev.tend.kit.PropertyHistory;
import dev.tend.kit.accounts.LocalAccounts;
import dev.tend.kit.accounts.LocalAccounts.GroupEntry;
import dev.tend.kit.accounts.LocalAccounts.GroupPassword;
import dev.tend.kit.accounts.ShadowTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Records in the ledger what a change to a user replaces, and puts that back. */
record UserUndo(UserSpec want, LocalAccounts local, PropertyHistory history, Context context) {
  private static final String STATE = "state";
  private static final String EXISTS = "exists";
  private static final String ABSENT = "absent";
  private static final String OWN_GROUP = "own group";
  private static final String OWN_GROUP_PASSWORD = "password of own group";
  private static final String AGEING = "password ageing";
  private static final String HOME_FOLDER = "home folder";
  static final Diff REMOVED = Diff.of(STATE, EXISTS, ABSENT);

  /** The options of chage, in the order of the columns that follow the hash in /etc/shadow. */
  private static final List<String> AGEING_OPTIONS =
      List.of("--lastday", "--mindays", "--maxdays", "--warndays", "--inactive", "--expiredate");

  static Change recordCreation(
      Change change, UserSpec want, UserProperties goal, LocalAccounts local) throws IOException {
    boolean hasGroup = local.group(want.account()).isPresent();
    UserProperties prior =
        new UserProperties(Map.of(STATE, ABSENT, OWN_GROUP, hasGroup ? EXISTS : ABSENT));
    Path home = want.homeOrDefault();
    if (want.createHome() && Files.notExists(home, NOFOLLOW_LINKS)) {
      prior = prior.with(HOME_FOLDER, home.toString());
    }
    return withUndoData(change, prior, goal.with(STATE, EXISTS));
  }

  static Change recordUpdate(Change change, UserProperties unmet, UserProperties found) {
    Map<String, String> prior = new HashMap<>(Map.of(STATE, EXISTS));
    unmet.values().keySet().forEach(key -> prior.put(key, found.get(key)));
    return withUndoData(change, new UserProperties(prior), unmet.with(STATE, EXISTS));
  }

  static Change recordRemoval(
      Change change, String name, UserProperties found, LocalAccounts local, boolean undoable)
      throws IOException {
    Map<String, String> prior = new HashMap<>(found.with(STATE, EXISTS).values());
    prior.put(UserUpdater.GID, local.user(name).map(LocalAccounts.UserEntry::gid).orElse(""));
    List<Backup> backups = new ArrayList<>();
    if (undoable) {
      // The undo restores the dates and periods, so that an expired user stays expired.
      int end = 2 + AGEING_OPTIONS.size();
      Optional<List<String>> row = local.shadowColumns(name).filter(it -> it.size() >= end);
      row.ifPresent(columns -> prior.put(AGEING, String.join(":", columns.subList(2, end))));
      // userdel also removes the group of the user's name.
      local
          .groupPassword(name)
          .ifPresent(it -> backups.add(backup(OWN_GROUP_PASSWORD, it.encode())));
      backups.forEach(backup -> prior.put(backup.name(), EXISTS));
    }
    UserProperties left = new UserProperties(Map.of(STATE, ABSENT));
    return withUndoData(change.withBackups(backups), new UserProperties(prior), left);
  }

  /** The old hash is a backup, which the ledger guards like the content of a private file. */
  private static Change withUndoData(Change change, UserProperties prior, UserProperties left) {
    List<Backup> backups = new ArrayList<>(change.backups());
    if (prior.has(UserProperties.HASH)) {
      backups.add(backup(UserProperties.HASH, Bytes.utf8(prior.get(UserProperties.HASH))));
    }
    return change
        .withPrior(Value.Mapping.of(prior.redacted().values()))
        .withLeft(Value.Mapping.of(left.redacted().values()))
        .withBackups(backups);
  }

  private static Backup backup(String name, Bytes content) {
    return new Backup(name, content.size(), content::stream);
  }

  Finding check() throws IOException {
    Map<String, String> prior = history.prior();
    Map<String, String> left = history.left();
    boolean withHash =
        prior.containsKey(UserProperties.HASH) || left.containsKey(UserProperties.HASH);
    UserProperties found = UserProperties.found(local, want.account(), withHash);
    UserProperties edited = UserProperties.fromLedger(left).differingFrom(found.redacted());
    if (ABSENT.equals(prior.get(STATE))) {
      if (!found.isLocal()) {
        return Finding.inOrder();
      }
      return edited.isEmpty() ? deletion(found) : Finding.spared(reason(edited));
    }
    UserProperties before = UserProperties.fromLedger(prior).differingFrom(found.redacted());
    if (before.isEmpty()) {
      return Finding.inOrder();
    }
    boolean exists =
        found.isLocal() || context.machine().accounts().user(want.account()).isPresent();
    if (exists == ABSENT.equals(left.get(STATE))) {
      return Finding.spared("someone has " + (exists ? "created" : "deleted") + " the user since");
    }
    UserProperties kept = before.only(key -> exists && edited.has(key));
    if (kept.equals(before)) {
      return Finding.spared(reason(kept));
    }
    UserProperties goal = withHash(withoutLostGroups(before.only(key -> !kept.has(key))));
    if (goal.isEmpty()) {
      return Finding.spared("the groups that it was in are gone");
    }
    Optional<GroupPassword> password =
        history.backup(OWN_GROUP_PASSWORD).map(GroupPassword::decode);
    return goal.changeFrom(found, exists, () -> restore(goal, kept, exists, password));
  }

  private void restore(
      UserProperties goal, UserProperties kept, boolean exists, Optional<GroupPassword> password)
      throws IOException, InterruptedException {
    String name = want.account();
    ShadowTools tools = new ShadowTools(context.machine());
    boolean hadOwnGroup = local.group(name).isPresent();
    new UserUpdater(want, local, context).createOrUpdate(goal, history.prior(UserUpdater.GID));
    if (!exists && history.prior(AGEING).isPresent()) {
      String[] days = history.prior(AGEING).get().split(":", -1);
      List<String> options = new ArrayList<>();
      for (int at = 0; at < AGEING_OPTIONS.size(); at++) {
        options.add(AGEING_OPTIONS.get(at) + "=" + (days[at].isEmpty() ? "-1" : days[at]));
      }
      tools.run("chage", options, name);
    }
    if (!hadOwnGroup && local.group(name).isPresent()) {
      tools.restoreGroup(name, List.of(), password);
    }
    if (!kept.isEmpty()) {
      context.log().warn(reason(kept) + ", so that stays");
    }
  }

  private UserProperties withoutLostGroups(UserProperties properties) throws IOException {
    List<String> groups = local.groups().stream().map(GroupEntry::name).toList();
    return properties.only(key ->
        !key.startsWith(UserProperties.IN_GROUP)
            || groups.contains(key.substring(UserProperties.IN_GROUP.length())));
  }

  private UserProperties withHash(UserProperties redacted) throws IOException {
    if (!redacted.has(UserProperties.HASH)) {
      return redacted;
    }
    Optional<String> hash = history.backup(UserProperties.HASH).map(Bytes::lossyText);
    return redacted.with(
        UserProperties.HASH,
        hash.orElseThrow(() -> new Failure("the ledger has lost the earlier password hash")));
  }

  private Change deletion(UserProperties found) {
    boolean keepGroup =
        EXISTS.equals(history.prior().get(OWN_GROUP))
            || context.declares(Uid.group(want.account()));
    String home = found.get(UserProperties.HOME);
    return Finding.change(Change.Verb.REMOVE, List.of(REMOVED), () -> delete(home, keepGroup));
  }

  private void delete(String home, boolean keepGroup) throws IOException, InterruptedException {
    UserUpdater updater = new UserUpdater(want, local, context);
    boolean isOwn = updater.reasonToKeepHome().isEmpty();
    updater.remove(keepGroup);
    if (isOwn
        && home.equals(history.prior().get(HOME_FOLDER))
        && !context.declares(Uid.path(Path.of(home)))
        && !new SkeletonHome(Path.of(home), context.machine().disk()).removeIfUnused()) {
      context.log().warn(home + " stays, since it holds the user's files");
    }
  }

  private static String reason(UserProperties edited) {
    return "someone has changed this since: " + String.join(", ", edited.values().keySet());
  }
}
