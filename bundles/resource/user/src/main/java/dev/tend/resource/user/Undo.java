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
final class Undo {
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

  Undo(UserSpec want, Past past, Context context) {
    this.want = want;
    this.past = past;
    this.context = context;
    this.prior = Notes.of(past.prior());
    this.left = Notes.of(past.left());
  }

  static Change ofCreation(Change change, UserSpec want, Traits goal, Context context)
      throws IOException {
    boolean hasGroup = AccountFile.GROUP.row(want.account()).isPresent();
    Traits prior = new Traits(Map.of(STATE, ABSENT, OWN_GROUP, hasGroup ? EXISTS : ABSENT));
    Path home = want.homedir().orElse(Path.of("/home", want.account()));
    if (want.createHome() && Files.notExists(home, NOFOLLOW_LINKS)) {
      prior = prior.with(HOME_FOLDER, home.toString());
    }
    return noting(change, prior, goal.with(STATE, EXISTS));
  }

  static Change ofUpdate(Change change, Traits lacking, Traits found) {
    return noting(change, lacking.asIn(found).with(STATE, EXISTS), lacking.with(STATE, EXISTS));
  }

  static Change ofRemoval(Change change, String name, Context context) throws IOException {
    Traits prior = Traits.found(name, context.isUndoable()).with(STATE, EXISTS);
    Optional<String> ageing = context.isUndoable() ? PasswordAgeing.of(name) : Optional.empty();
    prior = ageing.isPresent() ? prior.with(AGEING, ageing.get()) : prior;
    String gid = AccountFile.PASSWD.row(name).map(row -> row.get(3)).orElse("");
    return noting(change, prior.with(Account.GID, gid), new Traits(Map.of(STATE, ABSENT)));
  }

  /** The old hash is a backup, which the ledger guards like the content of a private file. */
  private static Change noting(Change change, Traits prior, Traits left) {
    Bytes hash = Bytes.utf8(prior.get(Traits.HASH));
    return change
        .withPrior(Value.Mapping.of(prior.veiled().values()))
        .withLeft(Value.Mapping.of(left.veiled().values()))
        .withBackups(
            prior.has(Traits.HASH)
                ? List.of(new Backup(Traits.HASH, hash.size(), hash::stream))
                : List.of());
  }

  Finding check() throws IOException {
    boolean withHash = prior.containsKey(Traits.HASH) || left.containsKey(Traits.HASH);
    Traits found = Traits.found(want.account(), withHash);
    Traits edited = Traits.among(left).lackedBy(found.veiled());
    if (ABSENT.equals(prior.get(STATE))) {
      return !found.isLocal()
          ? Finding.inOrder()
          : edited.isEmpty() ? deletion(found) : spared(edited);
    }
    Traits before = Traits.among(prior).lackedBy(found.veiled());
    if (before.isEmpty()) {
      return Finding.inOrder();
    }
    boolean exists =
        found.isLocal() || context.machine().accounts().user(want.account()).isPresent();
    if (exists == ABSENT.equals(left.get(STATE))) {
      return Finding.spared("someone has " + (exists ? "created" : "deleted") + " the user since");
    }
    Traits kept = before.only(key -> exists && edited.has(key));
    if (kept.equals(before)) {
      return spared(kept);
    }
    Traits goal = withHash(withoutLostGroups(before.only(key -> !kept.has(key))));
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
              new Account(want, context).reach(goal, Optional.ofNullable(prior.get(Account.GID)));
              String ageing = prior.get(AGEING);
              if (!exists && ageing != null) {
                PasswordAgeing.restore(want.account(), ageing, new ShadowTools(context.machine()));
              }
              if (!kept.isEmpty()) {
                context.log().warn(reason(kept) + ", so that stays");
              }
            });
  }

  private static Traits withoutLostGroups(Traits traits) throws IOException {
    Set<String> groups = AccountFile.GROUP.rows().keySet();
    return traits.only(
        key -> !key.startsWith(Traits.IN) || groups.contains(key.substring(Traits.IN.length())));
  }

  private Traits withHash(Traits veiled) throws IOException {
    if (!veiled.has(Traits.HASH)) {
      return veiled;
    }
    try (InputStream in =
        past.backup(Traits.HASH)
            .orElseThrow(() -> new Failure("the ledger has lost the earlier password hash"))) {
      return veiled.with(Traits.HASH, new String(in.readAllBytes(), UTF_8));
    }
  }

  private Change deletion(Traits found) {
    boolean keepGroup =
        EXISTS.equals(prior.get(OWN_GROUP)) || context.declares(Uid.group(want.account()));
    String home = found.get(Traits.HOME);
    return Finding.change(
        Verb.REMOVE,
        List.of(Diff.of(STATE, EXISTS, ABSENT)),
        () -> {
          Account account = new Account(want, context);
          boolean isOwn = account.reasonToKeepHome().isEmpty();
          account.remove(keepGroup);
          if (isOwn
              && home.equals(prior.get(HOME_FOLDER))
              && !context.declares(Uid.path(Path.of(home)))
              && !new Home(Path.of(home), context.machine().disk()).removeIfUnused()) {
            context.log().warn(home + " stays, since it holds the user's files");
          }
        });
  }

  private static Finding spared(Traits edited) {
    return Finding.spared(reason(edited));
  }

  private static String reason(Traits edited) {
    return "someone has changed this since: " + String.join(", ", edited.values().keySet());
  }
}
