package dev.tend.kit.accounts;

import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Accounts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The users and groups in the local account files. Unlike {@link Accounts}, it does not ask the
 * name service, so it knows nothing of LDAP. Each call sees the files as they are now, but reads
 * one again only after it has changed. Numbers are text, as in the files. Safe for many threads.
 */
public final class LocalAccounts {
  /** The accounts of this machine, in /etc. */
  public static final LocalAccounts SYSTEM = new LocalAccounts(Path.of("/etc"));

  /** A line of /etc/passwd. */
  public record UserEntry(
      String name,
      String password,
      String uid,
      String gid,
      String comment,
      String home,
      String shell) {}

  /** A line of /etc/group. The members do not include those whose primary group it is. */
  public record GroupEntry(String name, String password, String gid, List<String> members) {}

  private final AccountFile<UserEntry> passwd;
  private final AccountFile<GroupEntry> group;
  private final AccountFile<List<String>> shadow;
  private final AccountFile<GroupPassword> gshadow;

  /** Reads {@code passwd}, {@code group}, {@code shadow} and {@code gshadow} in another folder. */
  public LocalAccounts(Path folder) {
    passwd =
        new AccountFile<>(
            folder.resolve("passwd"),
            7,
            it ->
                new UserEntry(
                    it.get(0), it.get(1), it.get(2), it.get(3), it.get(4), it.get(5), it.get(6)));
    group =
        new AccountFile<>(
            folder.resolve("group"),
            4,
            it -> new GroupEntry(it.get(0), it.get(1), it.get(2), splitNames(it.get(3))));
    shadow = new AccountFile<>(folder.resolve("shadow"), 2, it -> it);
    gshadow =
        new AccountFile<>(
            folder.resolve("gshadow"),
            3,
            it -> new GroupPassword(it.get(1), splitNames(it.get(2))));
  }

  public Optional<UserEntry> user(String name) throws IOException {
    return passwd.find(name);
  }

  public Collection<UserEntry> users() throws IOException {
    return passwd.entries().values();
  }

  /** The names of the users whose primary group has this number. */
  public List<String> usersWithPrimaryGroup(String gid) throws IOException {
    return users().stream().filter(it -> it.gid().equals(gid)).map(UserEntry::name).toList();
  }

  public Optional<GroupEntry> group(String name) throws IOException {
    return group.find(name);
  }

  public Collection<GroupEntry> groups() throws IOException {
    return group.entries().values();
  }

  /** The name of the first group that has this number. */
  public Optional<String> groupName(String gid) throws IOException {
    return groups().stream().filter(it -> it.gid().equals(gid)).map(GroupEntry::name).findFirst();
  }

  /** The columns of a user's line in /etc/shadow, which only root may read. */
  public Optional<List<String>> shadowColumns(String user) throws IOException {
    return shadow.find(user);
  }

  /** Empty unless the group has a password or an administrator that Tend's user may read. */
  public Optional<GroupPassword> groupPassword(String name) throws IOException {
    Optional<GroupPassword> inGroupFile =
        group(name).map(it -> new GroupPassword(it.password(), List.of()));
    return (gshadow.isReadable() ? gshadow.find(name).or(() -> inGroupFile) : inGroupFile)
        .filter(it -> !it.hash().matches("x|[!*]*") || !it.administrators().isEmpty());
  }

  /** Wakes the resource when /etc/passwd changes. */
  public void watchUsers(Watches watches) throws IOException {
    passwd.watch(watches);
  }

  /** Wakes the resource when /etc/group changes. */
  public void watchGroups(Watches watches) throws IOException {
    group.watch(watches);
  }

  /** Wakes the resource when /etc/shadow changes. */
  public void watchPasswords(Watches watches) throws IOException {
    shadow.watch(watches);
  }

  /** A value that changes whenever /etc/passwd or /etc/group does. */
  Object version() throws IOException {
    return List.of(passwd.version(), group.version());
  }

  static List<String> splitNames(String column) {
    return Stream.of(column.split(",")).filter(name -> !name.isEmpty()).toList();
  }
}
