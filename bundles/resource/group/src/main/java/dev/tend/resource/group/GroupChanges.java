package dev.tend.resource.group;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Uid;
import dev.tend.kit.ChangeBuilder;
import dev.tend.kit.PropertyHistory;
import dev.tend.kit.accounts.FormerAccountIds;
import dev.tend.kit.accounts.LocalAccounts;
import dev.tend.kit.accounts.LocalAccounts.GroupEntry;
import dev.tend.kit.accounts.LocalAccounts.GroupPassword;
import dev.tend.kit.accounts.ShadowTools;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Builds the changes to one group, each with what its undo needs, and the undo itself. */
record GroupChanges(GroupKind.Spec want, Context context) {
  private static final LocalAccounts ACCOUNTS = LocalAccounts.SYSTEM;
  private static final String GID = "gid";
  private static final String MEMBERS = "members";
  private static final String PASSWORD = "password";
  private static final String NONE = "none";

  Change createOrRenumber(Optional<String> gid) throws IOException {
    return createOrRenumber(gid, List.of(), Optional.empty());
  }

  private Change createOrRenumber(
      Optional<String> gid, List<String> members, Optional<GroupPassword> password)
      throws IOException {
    Optional<String> found = want.localGid();
    ChangeBuilder change = new ChangeBuilder().remember(GID, found.orElse(NONE), gid.orElse(""));
    if (found.isEmpty()) {
      change.add(Diff.of("state", "absent", "exists"));
    }
    gid.ifPresent(number -> change.add(Diff.of(GID, found, number)));
    change.add(() -> ShadowTools.retryIfFilesChange(() -> write(gid, members, password)));
    return change.change(found.isPresent(), true);
  }

  private void write(Optional<String> gid, List<String> members, Optional<GroupPassword> password)
      throws IOException, InterruptedException {
    ShadowTools tools = new ShadowTools(context.machine());
    Optional<String> found = want.localGid();
    if (gid.isPresent() && !gid.equals(found)) {
      String option = "--gid=" + gid.get();
      var options = want.allowduplicategid() ? List.of(option, "--non-unique") : List.of(option);
      tools.run(found.isEmpty() ? "groupadd" : "groupmod", options, want.account());
    } else if (found.isEmpty()) {
      tools.addGroup(want.account(), new FormerAccountIds(context).get(GID), want.system());
    }
    tools.restoreGroup(want.account(), members, password);
    String made =
        want.localGid().orElseThrow(() -> new Failure("groupadd left the group out of /etc/group"));
    context.publish(GID, Bytes.utf8(made));
    new FormerAccountIds(context).remember(Map.of(GID, made));
  }

  Finding removeUnlessPrimary() throws IOException {
    GroupEntry group = ACCOUNTS.group(want.account()).orElse(null);
    if (group == null) {
      return Finding.inOrder();
    }
    String users = namesOfRemaining(ACCOUNTS.usersWithPrimaryGroup(group.gid()));
    String cure = "; remove that user, or give it another group";
    return users.isEmpty()
        ? remove(group)
        : Finding.unknown("it is the primary group of " + users + cure);
  }

  private Change remove(GroupEntry group) throws IOException {
    if (group.name().equals("root")) {
      throw new Failure("Tend never removes the group root");
    }
    ChangeBuilder change = new ChangeBuilder().remember(GID, group.gid(), NONE);
    change.remember(MEMBERS, String.join(",", group.members()), "");
    if (context.isUndoable()) {
      ACCOUNTS.groupPassword(group.name()).ifPresent(it -> change.backUp(PASSWORD, it.encode()));
    }
    Diff diff = Diff.of("state", "exists", "absent");
    return change.add(diff, () -> ShadowTools.retryIfFilesChange(this::delete)).change(true, false);
  }

  private void delete() throws IOException, InterruptedException {
    if (want.localGid().isPresent()) {
      new ShadowTools(context.machine()).run("groupdel", List.of(), want.account());
    }
    new FormerAccountIds(context).forget();
  }

  Finding undo(PropertyHistory history) throws IOException {
    GroupEntry group = ACCOUNTS.group(want.account()).orElse(null);
    String found = group == null ? NONE : group.gid();
    String original = history.prior(GID).orElse(found);
    // The number that Tend left is empty if groupadd chose it.
    String left = history.left(GID).orElse("");
    if (found.equals(original)) {
      return Finding.inOrder();
    } else if (left.isEmpty() ? group == null : !found.equals(left)) {
      return Finding.spared("someone has changed the group since");
    } else if (group == null || !original.equals(NONE)) {
      List<String> members = List.of(history.prior(MEMBERS).orElse("").split(","));
      Optional<GroupPassword> password = history.backup(PASSWORD).map(GroupPassword::decode);
      return createOrRenumber(Optional.of(original), members, password);
    }
    Set<String> members = new TreeSet<>(group.members());
    members.addAll(ACCOUNTS.usersWithPrimaryGroup(found));
    String users = namesOfRemaining(members);
    return users.isEmpty()
        ? remove(group)
        : Finding.spared("the group still has members: " + users);
  }

  /** In a plan, leaves out the users that an earlier change would have removed or moved. */
  private String namesOfRemaining(Collection<String> users) {
    return users.stream()
        .filter(user -> context.planning().filter(plan -> plan.changes(Uid.user(user))).isEmpty())
        .collect(Collectors.joining(", "));
  }
}
