package dev.tend.resource.group;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Change.Verb;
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
import dev.tend.api.kind.Planning;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.Recheck;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Surveyor;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Machine;
import dev.tend.kit.Notes;
import dev.tend.kit.Presence;
import dev.tend.kit.accounts.AccountFile;
import dev.tend.kit.accounts.AccountName;
import dev.tend.kit.accounts.FormerAccountIds;
import dev.tend.kit.accounts.ShadowTools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.osgi.service.component.annotations.Component;

/** A group in /etc/group. */
@Component
@Kind("group")
public final class GroupKind implements Resource<GroupKind.Spec>, Surveyor<GroupKind.Spec> {
  private static final String GID = "gid";
  private static final String MEMBERS = "members";
  private static final String NONE = "none";
  private static final String ROOT = "root";

  /** The fields. */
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
    String name = want.account();
    Optional<String> found = gidOf(name);
    Optional<String> wanted = want.gid().map(String::valueOf);
    if (found.isEmpty()) {
      Optional<Long> remote = context.machine().accounts().gid(name);
      if (remote.isPresent()) {
        context.publish(GID, Bytes.utf8(remote.get().toString()));
        return want.state() == Presence.EXISTS
                && want.gid().orElse(remote.get()).equals(remote.get())
            ? Finding.inOrder()
            : Finding.spared("the group comes from the name service; change it there");
      }
    }
    if (want.state() == Presence.ABSENT) {
      List<String> holders = new ArrayList<>(found.isEmpty() ? List.of() : primaryOf(found.get()));
      context.planning().ifPresent(plan -> holders.removeIf(it -> plan.changes(Uid.user(it))));
      if (!holders.isEmpty()) {
        return Finding.unknown(
            "it is the primary group of %s; remove that user, or give it another group"
                .formatted(String.join(", ", holders)));
      }
      return found.isEmpty()
          ? Finding.inOrder()
          : removal(name, context)
              .withPrior(Value.Mapping.of(Map.of(GID, found.get(), MEMBERS, membersOf(name))))
              .withFingerprint(found.get() + ":" + membersOf(name))
              .withLeft(Value.Mapping.of(Map.of(GID, NONE)));
    }
    if (found.isPresent() && (wanted.isEmpty() || wanted.equals(found))) {
      context.publish(GID, Bytes.utf8(found.get()));
      return Finding.inOrder();
    }
    return setting(want, wanted, List.of(), context)
        .withPrior(Value.Mapping.of(Map.of(GID, found.orElse(NONE))))
        .withLeft(Value.Mapping.of(Map.of(GID, wanted.orElse(""))));
  }

  @Override
  public Finding undo(Spec want, Past past, Context context) throws IOException {
    String name = want.account();
    Map<String, String> prior = Notes.of(past.prior());
    String found = gidOf(name).orElse(NONE);
    String before = prior.getOrDefault(GID, found);
    String left = Notes.of(past.left()).getOrDefault(GID, "");
    if (before.equals(found)) {
      return Finding.inOrder();
    }
    if (left.isEmpty() ? found.equals(NONE) : !left.equals(found)) {
      return Finding.spared("someone has changed the group since");
    }
    if (!before.equals(NONE)) {
      List<String> members = List.of(prior.getOrDefault(MEMBERS, "").split(",", -1));
      return setting(want, Optional.of(before), members, context);
    }
    Set<String> users = usersOf(name, found);
    if (users.isEmpty()) {
      return removal(name, context);
    }
    // In a plan, the undo of a user that comes first has not happened.
    Optional<Planning> plan = context.planning();
    users.removeIf(user -> plan.isPresent() && plan.get().changes(Uid.user(user)));
    return users.isEmpty()
        ? removal(name, context)
        : Finding.spared("the group still has members: " + String.join(", ", users));
  }

  private static Change setting(
      Spec want, Optional<String> gid, List<String> members, Context context) throws IOException {
    Optional<String> found = gidOf(want.account());
    List<Diff> diffs = new ArrayList<>();
    if (found.isEmpty()) {
      diffs.add(Diff.of("state", "absent", "exists"));
    }
    gid.ifPresent(number -> diffs.add(Diff.of(GID, found, number)));
    return Finding.change(
        found.isEmpty() ? Verb.CREATE : Verb.UPDATE,
        diffs,
        () -> ShadowTools.retryIfFilesChange(() -> set(want, gid, members, context)));
  }

  private static void set(Spec want, Optional<String> gid, List<String> members, Context context)
      throws IOException, InterruptedException {
    String name = want.account();
    ShadowTools tools = new ShadowTools(context.machine());
    Optional<String> found = gidOf(name);
    if (gid.isPresent() && !gid.equals(found)) {
      List<String> options = new ArrayList<>(List.of("--gid=" + gid.get()));
      if (want.allowduplicategid()) {
        options.add("--non-unique");
      }
      tools.run(found.isEmpty() ? "groupadd" : "groupmod", options, name);
    } else if (found.isEmpty()) {
      tools.addGroup(name, new FormerAccountIds(context).get(GID), want.system());
    }
    for (String member : members) {
      if (context.machine().accounts().user(member).isPresent()) {
        tools.run("gpasswd", List.of("--add=" + member), name);
      }
    }
    String made =
        gidOf(name).orElseThrow(() -> new Failure("groupadd left the group out of /etc/group"));
    context.publish(GID, Bytes.utf8(made));
    new FormerAccountIds(context).remember(Map.of(GID, made));
  }

  private static Change removal(String name, Context context) throws IOException {
    if (name.equals(ROOT)) {
      throw new Failure("Tend never removes the group root");
    }
    ShadowTools.AccountUpdate remove =
        () -> {
          if (gidOf(name).isPresent()) {
            new ShadowTools(context.machine()).run("groupdel", List.of(), name);
          }
          new FormerAccountIds(context).forget();
        };
    return Finding.change(
        Verb.REMOVE,
        List.of(Diff.of("state", "exists", "absent")),
        () -> ShadowTools.retryIfFilesChange(remove));
  }

  private static Optional<String> gidOf(String name) throws IOException {
    return AccountFile.GROUP.row(name).map(row -> row.get(2));
  }

  private static String membersOf(String name) throws IOException {
    return AccountFile.GROUP.row(name).map(row -> row.get(3)).orElse("");
  }

  private static Set<String> usersOf(String name, String gid) throws IOException {
    Set<String> users = new TreeSet<>(List.of(membersOf(name).split(",", -1)));
    users.remove("");
    users.addAll(primaryOf(gid));
    return users;
  }

  /** The users whose primary group has this number. */
  private static List<String> primaryOf(String gid) throws IOException {
    return AccountFile.PASSWD.rows().values().stream()
        .filter(row -> row.get(3).equals(gid))
        .map(List::getFirst)
        .toList();
  }

  @Override
  public void watch(Spec want, Watches watches) throws IOException {
    AccountFile.GROUP.watch(watches);
    if (want.state() == Presence.ABSENT) {
      AccountFile.PASSWD.watch(watches);
    }
  }

  /** A group can go only after the users whose primary group it is, which the graph may not say. */
  @Override
  public Map<Spec, Footprint> survey(List<Spec> wants, Machine machine) throws IOException {
    Map<Spec, Footprint> footprints = new HashMap<>();
    for (Spec want : wants) {
      Optional<String> gid = gidOf(want.account());
      if (want.state() == Presence.ABSENT && gid.isPresent()) {
        List<Uid> users = primaryOf(gid.get()).stream().map(Uid::user).toList();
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
    // Others may name it by its number.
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
