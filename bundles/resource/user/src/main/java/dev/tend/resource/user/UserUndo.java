package dev.tend.resource.user;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Uid;
import dev.tend.kit.Notes;
import dev.tend.kit.accounts.AccountFile;
import dev.tend.kit.accounts.ShadowTools;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a change to a user notes in the ledger, and how that is put back. */
final class UserUndo {
  static final String STATE = "state";
  static final String EXISTS = "exists";
  static final String ABSENT = "absent";

  private static final String OWN_GROUP = "own group";
  private static final String AGEING = "password ageing";
  private static final String HOME_FOLDER = "home folder";

  private final UserSpec want;
  private final Past past;
  private final Context context;
  private final Map<String, String> prior;
  private final Map<String, String> left;

  UserUndo(UserSpec want, Past past, Context context) {
    this.want = want;
    this.past = past;
    this.context = context;
    this.prior = Notes.of(past.prior());
    this.left = Notes.of(past.left());
  }

  static Change recordCreation(Change change, UserSpec want, UserProperties goal, Context context)
      throws IOException {
    boolean hasGroup = AccountFile.GROUP.row(want.account()).isPresent();
    UserProperties prior =
        new UserProperties(Map.of(STATE, ABSENT, OWN_GROUP, hasGroup ? EXISTS : ABSENT));
    Path home = want.homedir().orElse(Path.of("/home", want.account()));
    if (want.createHome() && Files.notExists(home, NOFOLLOW_LINKS)) {
      prior = prior.with(HOME_FOLDER, home.toString());
    }
    return withUndoData(change, prior, goal.with(STATE, EXISTS));
  }

  static Change recordUpdate(Change change, UserProperties unmet, UserProperties found) {
    return withUndoData(
        change, unmet.withValuesOf(found).with(STATE, EXISTS), unmet.with(STATE, EXISTS));
  }

  static Change recordRemoval(Change change, String name, Context context) throws IOException {
    UserProperties prior = UserProperties.found(name, context.isUndoable()).with(STATE, EXISTS);
    Optional<String> ageing = context.isUndoable() ? PasswordAgeing.of(name) : Optional.empty();
    prior = ageing.isPresent() ? prior.with(AGEING, ageing.get()) : prior;
    String gid = AccountFile.PASSWD.row(name).map(row -> row.get(3)).orElse("");
    return withUndoData(
        change, prior.with(UserUpdater.GID, gid), new UserProperties(Map.of(STATE, ABSENT)));
  }

  /** The old hash is a backup, which the ledger guards like the content of a private file. */
  private static Change withUndoData(Change change, UserProperties prior, UserProperties left) {
    Bytes hash = Bytes.utf8(prior.get(UserProperties.HASH));
    return change
        .withPrior(Value.Mapping.of(prior.redacted().values()))
        .withLeft(Value.Mapping.of(left.redacted().values()))
        .withBackups(
            prior.has(UserProperties.HASH)
                ? List.of(new Backup(UserProperties.HASH, hash.size(), hash::stream))
                : List.of());
  }

  Finding check() throws IOException {
    boolean withHash =
        prior.containsKey(UserProperties.HASH) || left.containsKey(UserProperties.HASH);
    UserProperties found = UserProperties.found(want.account(), withHash);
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
    return goal.isEmpty()
        ? Finding.spared("the groups that it was in are gone")
        : Finding.change(
            exists ? Verb.UPDATE : Verb.CREATE,
            diffs,
            () -> {
              new UserUpdater(want, context)
                  .createOrUpdate(goal, Optional.ofNullable(prior.get(UserUpdater.GID)));
              String ageing = prior.get(AGEING);
              if (!exists && ageing != null) {
                PasswordAgeing.restore(want.account(), ageing, new ShadowTools(context.machine()));
              }
              if (!kept.isEmpty()) {
                context.log().warn(reason(kept) + ", so that stays");
              }
            });
  }

  private static UserProperties withoutLostGroups(UserProperties properties) throws IOException {
    Set<String> groups = AccountFile.GROUP.rows().keySet();
    return properties.only(key ->
        !key.startsWith(UserProperties.IN_GROUP)
            || groups.contains(key.substring(UserProperties.IN_GROUP.length())));
  }

  private UserProperties withHash(UserProperties redacted) throws IOException {
    if (!redacted.has(UserProperties.HASH)) {
      return redacted;
    }
    try (InputStream in =
        past.backup(UserProperties.HASH)
            .orElseThrow(() -> new Failure("the ledger has lost the earlier password hash"))) {
      return redacted.with(UserProperties.HASH, new String(in.readAllBytes(), UTF_8));
    }
  }

  private Change deletion(UserProperties found) {
    boolean keepGroup =
        EXISTS.equals(prior.get(OWN_GROUP)) || context.declares(Uid.group(want.account()));
    String home = found.get(UserProperties.HOME);
    return Finding.change(
        Verb.REMOVE,
        List.of(Diff.of(STATE, EXISTS, ABSENT)),
        () -> {
          UserUpdater account = new UserUpdater(want, context);
          boolean isOwn = account.reasonToKeepHome().isEmpty();
          account.remove(keepGroup);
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
