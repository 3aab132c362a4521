package dev.tend.resource.user;

import static dev.tend.resource.user.UserProperties.COMMENT;
import static dev.tend.resource.user.UserProperties.GROUP;
import static dev.tend.resource.user.UserProperties.HASH;
import static dev.tend.resource.user.UserProperties.HOME;
import static dev.tend.resource.user.UserProperties.SHELL;
import static dev.tend.resource.user.UserProperties.UID;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Accounts;
import dev.tend.kit.Presence;
import dev.tend.kit.accounts.FormerAccountIds;
import dev.tend.kit.accounts.LocalAccounts;
import dev.tend.kit.accounts.LocalAccounts.GroupEntry;
import dev.tend.kit.accounts.LocalAccounts.GroupPassword;
import dev.tend.kit.accounts.LocalAccounts.UserEntry;
import dev.tend.kit.accounts.ShadowTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Creates, changes or removes one user. It reads the account files again first, since a package's
 * script may have changed them after the check.
 */
final class UserUpdater {
  static final String GID = "gid";

  private static final Map<String, String> OPTIONS =
      Map.of(UID, "--uid", GROUP, "--gid", COMMENT, "--comment", HOME, "--home", SHELL, "--shell");

  private final UserSpec want;
  private final String name;
  private final LocalAccounts local;
  private final Context context;
  private final ShadowTools tools;
  private final Accounts accounts;
  private final FormerAccountIds formerIds;

  UserUpdater(UserSpec want, LocalAccounts local, Context context) {
    this.want = want;
    this.name = want.account();
    this.local = local;
    this.context = context;
    this.tools = new ShadowTools(context.machine());
    this.accounts = context.machine().accounts();
    this.formerIds = new FormerAccountIds(context);
  }

  /** Gives the user these properties, and creates it unless the name service knows it. */
  void createOrUpdate(UserProperties goal, Optional<String> formerGid)
      throws IOException, InterruptedException {
    boolean makesHome = want.createHome() && accounts.user(name).isEmpty();
    ShadowTools.retryIfFilesChange(() -> {
      if (local.user(name).isEmpty() && accounts.user(name).isEmpty()) {
        create(goal, formerGid);
      }
      modify(unmet(goal));
      UserProperties unmet = unmet(goal);
      if (!unmet.isEmpty()) {
        throw new Failure(
            "the tools succeeded, but did not set %s; check the account files with pwck and grpck"
                .formatted(String.join(", ", unmet.values().keySet())));
      }
    });
    formerIds.remember(publishOutputs());
    // useradd writes the account before it makes the home, so a retry hides a failure to make it.
    Optional<Path> missing = home().filter(home -> makesHome && !Files.isDirectory(home));
    if (missing.isPresent()) {
      throw new Failure(
          "the user exists now, but useradd could not make " + missing.get() + "; make it by hand");
    }
  }

  private Optional<Path> home() throws IOException {
    return local.user(name).map(user -> Path.of(user.home()));
  }

  /** Publishes the numbers and the primary group of the user, and returns them too. */
  Map<String, String> publishOutputs() throws IOException {
    UserEntry user = local.user(name).orElse(null);
    Optional<Accounts.User> remote = user == null ? accounts.user(name) : Optional.empty();
    if (user == null && remote.isEmpty()) {
      return Map.of();
    }
    String uid = user != null ? user.uid() : Long.toString(remote.get().uid());
    String gid = user != null ? user.gid() : Long.toString(remote.get().gid());
    Map<String, String> outputs =
        Map.of(UID, uid, GID, gid, GROUP, local.groupName(gid).orElse(gid));
    outputs.forEach((output, value) -> context.publish(output, Bytes.utf8(value)));
    return outputs;
  }

  private UserProperties unmet(UserProperties goal) throws IOException {
    return goal.differingFrom(UserProperties.found(local, name, goal.has(HASH)));
  }

  private void create(UserProperties goal, Optional<String> formerGid)
      throws IOException, InterruptedException {
    if (goal.has(UID) && !want.allowduplicateuid()) {
      Optional<Accounts.User> holder = accounts.user(goal.get(UID));
      if (holder.isPresent()) {
        throw new Failure(
            "the user %s has the uid %s; free that number first"
                .formatted(holder.get().name(), goal.get(UID)));
      }
    }
    UserProperties properties = goal;
    Optional<String> formerUid = formerIds.get(UID);
    if (!goal.has(UID) && formerUid.isPresent() && accounts.user(formerUid.get()).isEmpty()) {
      properties = properties.with(UID, formerUid.get());
    }
    List<String> options = new ArrayList<>();
    Optional<String> shared = formerIds.get(GROUP).filter(group -> !group.equals(name));
    if (!goal.has(GROUP) && shared.isPresent() && local.group(shared.get()).isPresent()) {
      properties = properties.with(GROUP, shared.get());
    } else if (!goal.has(GROUP) || goal.get(GROUP).equals(name)) {
      if (formerGid.isPresent() && accounts.gid(name).isEmpty()) {
        tools.addGroup(name, formerGid, want.system());
      }
      // useradd refuses to make the user's own group if that is there already.
      if (accounts.gid(name).isPresent()) {
        properties = properties.with(GROUP, name);
      } else {
        properties = properties.only(key -> !key.equals(GROUP));
        options.add("--user-group");
      }
    }
    options.addAll(options(properties));
    options.add(want.createHome() ? "--create-home" : "--no-create-home");
    if (want.system()) {
      options.add("--system");
    }
    tools.run("useradd", options, name);
    // A userdel that was still at work may have taken the group while useradd waited for its lock.
    if (properties.get(GROUP).equals(name) && accounts.gid(name).isEmpty()) {
      tools.addGroup(name, local.user(name).map(UserEntry::gid), want.system());
    }
  }

  private void modify(UserProperties unmet) throws IOException, InterruptedException {
    List<String> options = options(unmet);
    if (!options.isEmpty()) {
      tools.run("usermod", options, name);
    }
    // Setting the whole list at once would drop a membership that a package has just added.
    for (String group : unmet.groups(UserProperties.YES)) {
      tools.run("gpasswd", List.of("--add=" + name), group);
    }
    for (String group : unmet.groups(UserProperties.NO)) {
      tools.run("gpasswd", List.of("--delete=" + name), group);
    }
    if (unmet.has(HASH)) {
      tools.setPasswordHash("chpasswd", name, unmet.get(HASH));
    }
  }

  private List<String> options(UserProperties properties) {
    List<String> options = new ArrayList<>();
    for (String key : properties.only(OPTIONS::containsKey).values().keySet()) {
      options.add(OPTIONS.get(key) + "=" + properties.get(key));
    }
    if (properties.has(UID) && want.allowduplicateuid()) {
      options.add("--non-unique");
    }
    return options;
  }

  /** userdel takes the group of the same name with it, and has no option against that. */
  void remove(boolean keepGroup) throws IOException, InterruptedException {
    if (name.equals("root")) {
      throw new Failure("Tend never removes root").untouched();
    }
    Optional<String> gid = local.group(name).map(GroupEntry::gid);
    Optional<GroupPassword> password = keepGroup ? local.groupPassword(name) : Optional.empty();
    boolean asked = want.removeHome() && want.state() == Presence.ABSENT;
    Optional<String> reason = asked ? reasonToKeepHome() : Optional.empty();
    if (reason.isPresent()) {
      context.log().warn(home().orElseThrow() + " stays, because " + reason.get());
    }
    boolean withHome = asked && reason.isEmpty();
    Optional<Path> deletedHome = home().filter(_ -> withHome);
    ShadowTools.retryIfFilesChange(() -> {
      if (local.user(name).isPresent()) {
        tools.run("userdel", withHome ? List.of("--remove") : List.of(), name);
      }
      if (keepGroup && gid.isPresent() && local.group(name).isEmpty()) {
        tools.addGroup(name, gid, false);
        tools.restoreGroup(name, List.of(), password);
      }
    });
    formerIds.forget();
    if (deletedHome.filter(Files::exists).isPresent()) {
      throw new Failure(
          "the user is gone, but userdel left " + deletedHome.get() + "; remove it by hand");
    }
  }

  Optional<String> reasonToKeepHome() throws IOException {
    UserEntry user = local.user(name).orElse(null);
    return user == null ? Optional.empty() : HomeRemovalPolicy.reasonToKeep(user, local, context);
  }
}
