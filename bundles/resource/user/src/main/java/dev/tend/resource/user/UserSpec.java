package dev.tend.resource.user;

import dev.tend.api.kind.Default;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Identity;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.Secret;
import dev.tend.kit.Presence;
import dev.tend.kit.accounts.LocalAccounts;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The fields of a user. */
@Doc("A local user. What is left out is left as it is, or gets the system's default in a new user.")
public record UserSpec(
    @Doc("The user's name.") @Identity @DefaultsToName String account,
    @Doc("Whether the user is there. Removing one leaves its files, but see remove_home.")
        @Default("exists")
        Presence state,
    @Doc("Its number.") @Range(min = 0, max = LocalAccounts.LARGEST_ID) Optional<Long> uid,
    @Doc("The number of its primary group.") @Range(min = 0, max = LocalAccounts.LARGEST_ID)
        Optional<Long> gid,
    @Doc("The name of its primary group. A new user otherwise gets the group of its own name.")
        Optional<String> group,
    @Doc("The names of its other groups.") Optional<List<String>> groups,
    @Doc("With minimum it may be in more than those groups. With exact it leaves all others.")
        @Default("minimum")
        Membership membership,
    @Doc("Its home folder. Changing this moves no files.") Optional<Path> homedir,
    @Doc("Makes the home folder from /etc/skel when the user is created.") boolean createHome,
    @Doc(
            "Deletes the home folder and the mail spool when state: absent removes the user. No undo brings them back.")
        boolean removeHome,
    @Doc("Its login shell.") Optional<Path> shell,
    @Doc("Its full name or purpose.") Optional<String> comment,
    @Doc("Its password as /etc/shadow holds it, such as mkpasswd prints. \"!\" allows none.")
        @Secret
        Optional<String> passwordHash,
    @Doc("Gives a new user a number from the range for services.") boolean system,
    @Doc("Lets uid be a number that another user has.") boolean allowduplicateuid) {

  /** How to read {@code groups}. */
  public enum Membership {
    MINIMUM,
    EXACT
  }

  /** Where useradd puts the home folder. */
  Path homeOrDefault() {
    return homedir.orElse(Path.of("/home", account));
  }

  /** Whether its primary group is the one of its own name, which useradd makes. */
  boolean hasOwnGroup() {
    return primaryGroup().orElse(account).equals(account);
  }

  /** The name or number of the primary group, if either is given. */
  Optional<String> primaryGroup() {
    return group.or(() -> gid.map(String::valueOf));
  }

  void validate(Objections objections) {
    LocalAccounts.validateName("account", account, objections);
    group.ifPresent(name -> LocalAccounts.validateName("group", name, objections));
    groups
        .orElse(List.of())
        .forEach(name -> LocalAccounts.validateName("groups", name, objections));
    validateColumn("homedir", homedir, objections);
    validateColumn("shell", shell, objections);
    validateColumn("comment", comment, objections);
    validateColumn("password_hash", passwordHash, objections);
    if (passwordHash.isPresent() && passwordHash.get().isEmpty()) {
      objections.reject(
          "password_hash", "an empty password_hash would let anyone in; \"!\" allows no password");
    }
    if (group.isPresent() && gid.isPresent()) {
      objections.reject("gid", "gid and group both name the primary group; keep one");
    }
    if (allowduplicateuid && uid.isEmpty()) {
      objections.reject("allowduplicateuid", "allowduplicateuid needs a uid");
    }
    if (membership == Membership.EXACT && groups.isEmpty()) {
      objections.reject("membership", "membership: exact needs groups; write [] for none");
    }
    if (account.equals("root") && state == Presence.ABSENT) {
      objections.reject("state", "Tend never removes root");
    }
    if (account.equals("root") && uid.orElse(0L) != 0) {
      objections.reject("uid", "root must keep the number 0");
    }
  }

  private static void validateColumn(String field, Optional<?> value, Objections objections) {
    if (value.isPresent()
        && value.get().toString().chars().anyMatch(c -> c == ':' || Character.isISOControl(c))) {
      objections.reject(field, field + " cannot hold a colon, line break or control character");
    }
  }
}
