package dev.tend.resource.password;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Change.Verb;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Output;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Watches;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Makes a random password for other resources to refer to. */
@Component
@Kind("password")
public final class PasswordKind implements Resource<PasswordKind.Spec> {
  static final int LONGEST = 65_535;
  private static final String OUTPUT = "password";
  private static final String STATE_FILE = "state file";
  private static final String ABSENT = "absent";
  private static final String ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

  @Doc(
      "Makes a password of random ASCII letters, for other resources to read as a secret."
          + " Notifying it makes a new one.")
  public record Spec(
      @Doc("How many letters.") @Default("64") @Range(min = 1, max = LONGEST) int length,
      @Doc(
              "Keeps the password as clear text, with mode 0600, under the prefix. Without this it"
                  + " lives in memory only, so each start of Tend makes a new one, as a change.")
          boolean saved,
      @Doc(
              "Makes a new password if the state file holds anything but letters of this length."
                  + " Without this, such a file is an error.")
          boolean checkrecovery) {

    String newPassword() {
      StringBuilder letters = new StringBuilder(length);
      new SecureRandom()
          .ints(length, 0, ALPHABET.length())
          .forEach(at -> letters.append(ALPHABET.charAt(at)));
      return letters.toString();
    }

    boolean accepts(String password) {
      return password.length() == length
          && password.chars().allMatch(c -> ALPHABET.indexOf(c) >= 0);
    }
  }

  @Override
  public Finding check(Spec want, Context context) throws IOException {
    PasswordFile file = new PasswordFile(context);
    if (context.cause() == Cause.REFRESH) {
      return renew(Verb.REFRESH, Optional.of("old"), want, context).always();
    }
    Optional<String> stored = file.read();
    if (stored.isPresent() && !isValid(stored.get(), want, file)) {
      if (!want.checkrecovery()) {
        throw damaged(file, want);
      }
      return renew(Verb.UPDATE, Optional.of("damaged"), want, context);
    }
    boolean onDisk = want.saved() && !stored.equals(Optional.of(""));
    Optional<String> current =
        (onDisk ? stored : context.published(OUTPUT).flatMap(Bytes::text)).filter(want::accepts);
    if (current.isEmpty()) {
      Change change =
          renew(stored.isEmpty() ? Verb.CREATE : Verb.UPDATE, Optional.empty(), want, context)
              .withPrior(Value.Mapping.of(Map.of(STATE_FILE, stored.isEmpty() ? ABSENT : "there")));
      // A password that is not saved is made at each start, which is not drift.
      return want.saved() ? change : change.always();
    }
    String password = current.get();
    Action rewrite = () -> storeAndPublish(password, want, context);
    if (!stored.equals(Optional.of(want.saved() ? password : ""))) {
      Optional<String> found = stored.map(text -> describe(!text.isEmpty()));
      return Finding.change(Diff.of(STATE_FILE, found, describe(want.saved())), rewrite);
    }
    if (!file.isPrivate()) {
      return Finding.change(Diff.of(STATE_FILE, "another mode", "mode 0600"), rewrite);
    }
    context.publish(OUTPUT, Bytes.utf8(password));
    return Finding.inOrder();
  }

  /** Deletes the state file, if Tend made it. A password that was replaced is not kept. */
  @Override
  public Finding undo(Spec want, Past past, Context context) throws IOException {
    PasswordFile file = new PasswordFile(context);
    Optional<String> stored = file.read();
    if (stored.isEmpty() || !past.prior().get(STATE_FILE).equals(Optional.of(Value.of(ABSENT)))) {
      return Finding.inOrder();
    }
    if (!isValid(stored.get(), want, file)) {
      return Finding.spared(file.path() + " is not as Tend left it");
    }
    Diff diff = Diff.of(STATE_FILE, describe(!stored.get().isEmpty()), Optional.empty());
    return Finding.change(Verb.REMOVE, List.of(diff), file::delete);
  }

  /** A file that was written before {@code saved} was switched is valid too. */
  private static boolean isValid(String stored, Spec want, PasswordFile file) {
    return stored.isEmpty()
        ? !want.saved() || file.isMarker()
        : want.accepts(stored) && (want.saved() || !file.isMarker());
  }

  private static String describe(boolean saved) {
    return saved ? "the password" : "an empty marker";
  }

  private static Failure damaged(PasswordFile file, Spec want) {
    return new Failure(
        file.path()
            + (want.saved() ? " does not hold " + want.length() + " letters" : " is not empty")
            + "; delete it, or set checkrecovery: true, to get a new password");
  }

  private static Change renew(Verb verb, Optional<String> found, Spec want, Context context) {
    Diff diff = Diff.of(OUTPUT, found, want.length() + " new letters");
    Action store = () -> storeAndPublish(want.newPassword(), want, context);
    return Finding.change(verb, List.of(diff), store);
  }

  private static void storeAndPublish(String password, Spec want, Context context)
      throws IOException, InterruptedException {
    new PasswordFile(context).write(want.saved() ? password : "");
    context.publish(OUTPUT, Bytes.utf8(password));
  }

  @Override
  public void watch(Spec want, Watches watches) throws IOException {
    watches.path(watches.privateFolder().resolve(PasswordFile.NAME));
  }

  @Override
  public List<Output> outputs() {
    return List.of(new Output(OUTPUT, "The password.", Output.Storage.SECRET));
  }
}
