package dev.tend.resource.user;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Change.Verb;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Uid;
import dev.tend.kit.PropertyHistory;
import dev.tend.kit.accounts.GroupPassword;
import dev.tend.kit.accounts.LocalAccounts;
import dev.tend.kit.accounts.LocalAccounts.GroupEntry;
import dev.tend.kit.accounts.LocalAccounts.UserEntry;
import dev.tend.kit.accounts.ShadowTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Records in the ledger what a change to a user replaces, and puts that back. */
final class UserUndo {
  static final String STATE = "state";
  static final String EXISTS = "exists";
  static final String ABSENT = "absent";

  private static final String OWN_GROUP = "own group";
  private static final String OWN_GROUP_PASSWORD = "password of own group";
  private static final String AGEING = "password ageing";
  private static final String HOME_FOLDER = "home folder";

  private final UserSpec want;
  private final LocalAccounts local;
  private final PropertyHistory history;
  private final Context context;
  private final Map<String, String> prior;
  private final Map<String, String> left;

  UserUndo(UserSpec want, LocalAccounts local, PropertyHistory history, Context context) {
    this.want = want;
    this.local = local;
    this.history = history;
    this.context = context;
    this.prior = history.prior();
    this.left = history.left();
  }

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
    return withUndoData(
        change, unmet.withValuesOf(found).with(STATE, EXISTS), unmet.with(STATE, EXISTS));
  }

  static Change recordRemoval(Change change, String name, LocalAccounts local, Context context)
      throws IOException {
    UserProperties prior =
        UserProperties.found(local, name, context.isUndoable()).with(STATE, EXISTS);
    Optional<String> ageing =
        context.isUndoable() ? PasswordAgeing.of(local, name) : Optional.empty();
    prior = ageing.isPresent() ? prior.with(AGEING, ageing.get()) : prior;
    prior = prior.with(UserUpdater.GID, local.user(name).map(UserEntry::gid).orElse(""));
    // userdel also removes the group of the user's name.
    Optional<GroupPassword> password =
        context.isUndoable() ? local.groupPassword(name) : Optional.empty();
    return withUndoData(
        password.isEmpty()
            ? change
            : change.withBackups(List.of(backup(OWN_GROUP_PASSWORD, password.get().encode()))),
        password.isEmpty() ? prior : prior.with(OWN_GROUP_PASSWORD, EXISTS),
        new UserProperties(Map.of(STATE, ABSENT)));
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
    boolean withHash =
        prior.containsKey(UserProperties.HASH) || left.containsKey(UserProperties.HASH);
    UserProperties found = UserProperties.found(local, want.account(), withHash);
    UserProperties edited = UserProperties.fromLedger(left).differingFrom(found.redacted());
    if (ABSENT.equals(prior.get(STATE))) {
      return !found.isLocal()
          ? Finding.inOrder()
          : edited.isEmpty() ? deletion(found) : spared(edited);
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
      return spared(kept);
    }
    UserProperties goal = withHash(withoutLostGroups(before.only(key -> !kept.has(key))));
    List<Diff> diffs = new ArrayList<>(goal.diffsFrom(found));
    if (!exists) {
      diffs.addFirst(Diff.of(STATE, ABSENT, EXISTS));
    }
    Optional<GroupPassword> groupPassword =
        history.backup(OWN_GROUP_PASSWORD).map(GroupPassword::decode);
    return goal.isEmpty()
        ? Finding.spared("the groups that it was in are gone")
        : Finding.change(
            exists ? Verb.UPDATE : Verb.CREATE,
            diffs,
            () -> {
              restore(goal, exists, groupPassword);
              if (!kept.isEmpty()) {
                context.log().warn(reason(kept) + ", so that stays");
              }
            });
  }

  private void restore(UserProperties goal, boolean exists, Optional<GroupPassword> groupPassword)
      throws IOException, InterruptedException {
    String name = want.account();
    ShadowTools tools = new ShadowTools(context.machine());
    boolean hadOwnGroup = local.group(name).isPresent();
    new UserUpdater(want, local, context).createOrUpdate(goal, history.prior(UserUpdater.GID));
    String ageing = prior.get(AGEING);
    if (!exists && ageing != null) {
      PasswordAgeing.restore(name, ageing, tools);
    }
    if (!hadOwnGroup && local.group(name).isPresent()) {
      tools.restoreGroup(name, List.of(), groupPassword);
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
    Bytes hash =
        history
            .backup(UserProperties.HASH)
            .orElseThrow(() -> new Failure("the ledger has lost the earlier password hash"));
    return redacted.with(UserProperties.HASH, hash.lossyText());
  }

  private Change deletion(UserProperties found) {
    boolean keepGroup =
        EXISTS.equals(prior.get(OWN_GROUP)) || context.declares(Uid.group(want.account()));
    String home = found.get(UserProperties.HOME);
    return Finding.change(
        Verb.REMOVE,
        List.of(Diff.of(STATE, EXISTS, ABSENT)),
        () -> {
          UserUpdater updater = new UserUpdater(want, local, context);
          boolean isOwn = updater.reasonToKeepHome().isEmpty();
          updater.remove(keepGroup);
          if (isOwn
              && home.equals(prior.get(HOME_FOLDER))
              && !context.declares(Uid.path(Path.of(home)))
              && !new SkeletonHome(Path.of(home), context.machine().disk()).removeIfUnused()) {
            context.log().warn(home + " stays, since it holds the user's files");
          }
        });
  }

  private static Finding spared(UserProperties edited) {
    return Finding.spared(reason(edited));
  }

  private static String reason(UserProperties edited) {
    return "someone has changed this since: " + String.join(", ", edited.values().keySet());
  }
}
