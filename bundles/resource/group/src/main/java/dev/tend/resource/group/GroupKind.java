package dev.tend.resource.group;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Footprint;
import dev.tend.api.kind.Identity;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Output;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.Recheck;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Surveyor;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Machine;
import dev.tend.kit.ChangeBuilder;
import dev.tend.kit.Presence;
import dev.tend.kit.PropertyHistory;
import dev.tend.kit.accounts.AccountName;
import dev.tend.kit.accounts.FormerAccountIds;
import dev.tend.kit.accounts.GroupPassword;
import dev.tend.kit.accounts.LocalAccounts;
import dev.tend.kit.accounts.LocalAccounts.GroupEntry;
import dev.tend.kit.accounts.ShadowTools;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.osgi.service.component.annotations.Component;

/** Keeps a group in /etc/group. It uses only the API and the kit, so a plugin can copy it. */
@Component
@Kind("group")
public final class GroupKind implements Resource<GroupKind.Spec>, Surveyor<GroupKind.Spec> {
  private static final LocalAccounts ACCOUNTS = LocalAccounts.SYSTEM;
  private static final String GID = "gid";
  private static final String MEMBERS = "members";
  private static final String PASSWORD = "password";
  private static final String NONE = "none";
  private static final String ROOT = "root";

  @Doc("A local group. Its members are set by the field groups of each user.")
  public record Spec(
      @Doc("The group's name.") @Identity @DefaultsToName String account,
      @Doc("Whether the group is there.") @Default("exists") Presence state,
      @Doc("Its number. Files keep the old one when this changes.")
          @Range(min = 0, max = AccountName.LARGEST_ID)
          Optional<Long> gid,
      @Doc("Gives a new group a number from the range for services.") boolean system,
      @Doc("Lets gid be a number that another group has.") boolean allowduplicategid) {}

  @Override
  public Finding check(Spec want, Context context) throws IOException {
    GroupEntry group = ACCOUNTS.group(want.account()).orElse(null);
    Optional<String> wanted = want.gid().map(String::valueOf);
    Optional<String> found =
        group != null
            ? Optional.of(group.gid())
            : context.machine().accounts().gid(want.account()).map(String::valueOf);
    found.ifPresent(gid -> context.publish(GID, Bytes.utf8(gid)));
    boolean absent = want.state() == Presence.ABSENT;
    if (absent ? found.isEmpty() : found.isPresent() && wanted.or(() -> found).equals(found)) {
      return Finding.inOrder();
    } else if (group == null && found.isPresent()) {
      return Finding.spared("the group comes from the name service; change it there");
    } else if (group == null || !absent) {
      return createOrRenumber(want, wanted, context).change(group != null, true);
    }
    List<String> users = remaining(ACCOUNTS.usersWithPrimaryGroup(group.gid()), context);
    return users.isEmpty()
        ? remove(group, context)
        : Finding.unknown(
            "it is the primary group of %s; remove that user, or give it another group"
                .formatted(String.join(", ", users)));
  }

  @Override
  public Finding undo(Spec want, Past past, Context context) throws IOException {
    PropertyHistory history = new PropertyHistory(past);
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
      return createOrRenumber(want, Optional.of(original), context)
          .add(() ->
              new ShadowTools(context.machine()).restoreGroup(want.account(), members, password))
          .change(group != null, true);
    }
    Set<String> members = new TreeSet<>(group.members());
    members.addAll(ACCOUNTS.usersWithPrimaryGroup(found));
    List<String> users = remaining(members, context);
    return users.isEmpty()
        ? remove(group, context)
        : Finding.spared("the group still has members: " + String.join(", ", users));
  }

  /** In a plan, leaves out the users that an earlier change would have removed or moved. */
  private static List<String> remaining(Collection<String> users, Context context) {
    return users.stream()
        .filter(user -> context.planning().filter(plan -> plan.changes(Uid.user(user))).isEmpty())
        .toList();
  }

  private static ChangeBuilder createOrRenumber(Spec want, Optional<String> gid, Context context)
      throws IOException {
    Optional<String> found = gidOf(want);
    ChangeBuilder change = new ChangeBuilder().remember(GID, found.orElse(NONE), gid.orElse(""));
    if (found.isEmpty()) {
      change.add(Diff.of("state", "absent", "exists"));
    }
    gid.ifPresent(number -> change.add(Diff.of(GID, found, number)));
    return change.add(() -> ShadowTools.retryIfFilesChange(() -> setGid(want, gid, context)));
  }

  private static void setGid(Spec want, Optional<String> gid, Context context)
      throws IOException, InterruptedException {
    ShadowTools tools = new ShadowTools(context.machine());
    FormerAccountIds formerIds = new FormerAccountIds(context);
    if (gid.isPresent()) {
      tools.setGroupId(want.account(), gid.get(), want.allowduplicategid());
    } else if (gidOf(want).isEmpty()) {
      tools.addGroup(want.account(), formerIds.get(GID), want.system());
    }
    String made =
        gidOf(want).orElseThrow(() -> new Failure("groupadd left the group out of /etc/group"));
    context.publish(GID, Bytes.utf8(made));
    formerIds.remember(Map.of(GID, made));
  }

  private static Change remove(GroupEntry group, Context context) throws IOException {
    if (group.name().equals(ROOT)) {
      throw new Failure("Tend never removes the group root");
    }
    ChangeBuilder change =
        new ChangeBuilder()
            .remember(GID, group.gid(), NONE)
            .remember(MEMBERS, String.join(",", group.members()), "");
    if (context.isUndoable()) {
      ACCOUNTS.groupPassword(group.name()).ifPresent(it -> change.backUp(PASSWORD, it.encode()));
    }
    return change
        .add(Diff.of("state", "exists", "absent"))
        .add(() -> new ShadowTools(context.machine()).removeGroup(group.name()))
        .add(new FormerAccountIds(context)::forget)
        .change(Change.Verb.REMOVE);
  }

  private static Optional<String> gidOf(Spec want) throws IOException {
    return ACCOUNTS.group(want.account()).map(GroupEntry::gid);
  }

  @Override
  public void watch(Spec want, Watches watches) throws IOException {
    ACCOUNTS.watchGroups(watches);
    if (want.state() == Presence.ABSENT) {
      ACCOUNTS.watchUsers(watches);
    }
  }

  /** A group can go only after the users whose primary group it is, which the graph may not say. */
  @Override
  public Map<Spec, Footprint> survey(List<Spec> wants, Machine machine) throws IOException {
    Map<Spec, Footprint> footprints = new HashMap<>();
    for (Spec want : wants) {
      Optional<String> gid = gidOf(want);
      if (want.state() == Presence.ABSENT && gid.isPresent()) {
        List<Uid> users =
            ACCOUNTS.usersWithPrimaryGroup(gid.get()).stream().map(Uid::user).toList();
        footprints.put(want, new Footprint(List.of(), users));
      } else if (want.state() == Presence.EXISTS && gid.isEmpty() && want.gid().isEmpty()) {
        footprints.put(want, new Footprint(List.of(), List.of(ShadowTools.DECLARED_GID)));
      }
    }
    return footprints;
  }

  @Override
  public Uids uids(Spec want) {
    Uids uids =
        Uids.NONE
            .rechecked(Recheck.AFTER_ANY_CHANGE)
            .owns(Uid.group(want.account()))
            .touches(ShadowTools.ACCOUNT_FILES_LOCK);
    if (want.state() == Presence.ABSENT) {
      return uids.absent();
    }
    // Other resources may name the group by its number.
    return want.gid()
        .filter(_ -> !want.allowduplicategid())
        .map(gid -> uids.owns(Uid.group(gid.toString())).touches(ShadowTools.DECLARED_GID))
        .orElse(uids);
  }

  @Override
  public void validate(Spec want, Objections objections) {
    AccountName.validate("account", want.account(), objections);
    if (want.account().equals(ROOT) && want.state() == Presence.ABSENT) {
      objections.reject("state", "Tend never removes the group root");
    }
    if (want.account().equals(ROOT) && want.gid().orElse(0L) != 0) {
      objections.reject("gid", "the group root must keep the number 0");
    }
  }

  @Override
  public List<Output> outputs() {
    return List.of(new Output(GID, "The group's number.", Output.Storage.KEPT));
  }
}
