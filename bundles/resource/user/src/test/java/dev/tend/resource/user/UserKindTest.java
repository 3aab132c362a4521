package dev.tend.resource.user;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Footprint;
import dev.tend.api.kind.Past;
import dev.tend.kit.Presence;
import dev.tend.kit.accounts.LocalAccounts;
import dev.tend.kit.accounts.ShadowTools;
import dev.tend.linux.KindDriver;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the kind decides, from account files in a temporary folder. No action is run, since the
 * tools would change this machine; the end-to-end tests run them on a test host.
 */
class UserKindTest {
  private static final String NAME = "tend-test-ann";
  private static final String ANN = NAME + ":x:1500:1500:Ann:/home/ann/:/bin/sh";

  private final Path etc;
  private final UserKind kind;
  @AutoClose private final KindDriver<UserSpec> driver;

  UserKindTest(@TempDir Path etc) throws IOException {
    this.etc = etc;
    kind = new UserKind(new LocalAccounts(etc));
    driver = new KindDriver<>(kind, etc);
    write("passwd", ANN);
    write("shadow", NAME + ":old-hash:19000:0:99999:7:::");
    write("group", NAME + ":x:1500:", "crew:x:1600:" + NAME, "band:x:1700:" + NAME + "ette");
  }

  private void write(String file, String... lines) throws IOException {
    Files.write(etc.resolve(file), List.of(lines));
  }

  /** The fields, by the names of their components. The others are left out. */
  private static UserSpec user(Map<String, ?> fields) throws ReflectiveOperationException {
    Map<String, Object> all =
        new HashMap<>(
            Map.<String, Object>of(
                "account",
                NAME,
                "state",
                Presence.EXISTS,
                "membership",
                UserSpec.Membership.MINIMUM));
    all.putAll(fields);
    Object[] values =
        Stream.of(UserSpec.class.getRecordComponents())
            .map(it ->
                it.getType() == Optional.class
                    ? Optional.ofNullable(all.get(it.getName()))
                    : all.getOrDefault(it.getName(), false))
            .toArray();
    return (UserSpec) UserSpec.class.getConstructors()[0].newInstance(values);
  }

  private Finding check(Map<String, ?> fields) throws Exception {
    return driver.check(user(fields), Cause.START);
  }

  private Finding undo(Finding applied) throws Exception {
    Change change = (Change) applied;
    Past past =
        new Past() {
          @Override
          public Value.Mapping prior() {
            return change.prior();
          }

          @Override
          public Value.Mapping left() {
            return change.left();
          }

          @Override
          public Optional<InputStream> backup(String name) {
            return Optional.empty();
          }
        };
    return kind.undo(user(Map.of()), past, driver);
  }

  private static List<Diff> diffsOf(Finding finding) {
    return ((Change) finding).diffs();
  }

  @Test
  void aUserThatHasItsFieldsIsInOrderAndPublishesItsNumbers() throws Exception {
    assertThat(
            check(Map.of("homedir", Path.of("/home/ann"), "gid", 1500L, "groups", List.of("crew"))))
        .isEqualTo(Finding.inOrder());
    assertThat(driver.outputs)
        .isEqualTo(
            Map.of(
                "uid", Bytes.utf8("1500"), "gid", Bytes.utf8("1500"), "group", Bytes.utf8(NAME)));
  }

  @Test
  void onlyExactMembershipLeavesOtherGroups() throws Exception {
    assertThat(diffsOf(check(Map.of("groups", List.of("band")))))
        .containsExactly(Diff.of("in group band", "no", "yes"));
    assertThat(diffsOf(check(Map.of("groups", List.of(), "membership", UserSpec.Membership.EXACT))))
        .containsExactly(Diff.of("in group crew", "yes", "no"));
  }

  @Test
  void aMissingGroupIsNamedUnlessUseraddWillMakeIt() throws Exception {
    assertThat(check(Map.of("groups", List.of("nowhere"))))
        .isEqualTo(
            Finding.unknown(
                "there is no group \"nowhere\" in /etc/group; add a group resource for it"));
    assertThat(diffsOf(check(Map.of("account", "tend-test-new", "group", "tend-test-new"))))
        .startsWith(Diff.of("state", "absent", "exists"));
  }

  @Test
  void neitherHashShowsInADiffOrALedgerValueAndTheOldOneIsBackedUp() throws Exception {
    Change change = (Change) check(Map.of("passwordHash", "new-hash"));

    assertThat(
            List.of(change.diffs(), change.prior(), change.left(), change.fingerprint()).toString())
        .doesNotContain("-hash");
    assertThat(change.backups().getFirst().source().open()).hasContent("old-hash");
  }

  @Test
  void anUndoPutsBackWhatIsAsTendLeftItAndSparesTheRest() throws Exception {
    Finding applied = check(Map.of("shell", Path.of("/bin/bash"), "comment", "New"));
    assertThat(undo(applied)).isEqualTo(Finding.inOrder());

    write("passwd", NAME + ":x:1500:1500:Edited:/home/ann:/bin/bash");
    assertThat(diffsOf(undo(applied))).containsExactly(Diff.of("shell", "/bin/bash", "/bin/sh"));

    write("passwd", NAME + ":x:1500:1500:Edited:/home/ann:/bin/zsh");
    assertThat(undo(applied))
        .isEqualTo(Finding.spared("someone has changed this since: comment, shell"));

    write("passwd");
    assertThat(undo(applied)).isEqualTo(Finding.spared("someone has deleted the user since"));
  }

  @Test
  void anUndoDeletesACreatedUserUnlessADeclaredFieldWasEdited() throws Exception {
    write("passwd");
    Finding applied = check(Map.of("comment", "Ann"));

    write("passwd", ANN.replace("/bin/sh", "/bin/zsh"));
    assertThat(((Change) undo(applied)).verb()).isEqualTo(Change.Verb.REMOVE);

    write("passwd", ANN.replace(":Ann:", ":Other:"));
    assertThat(undo(applied)).isEqualTo(Finding.spared("someone has changed this since: comment"));
  }

  @Test
  void aRemovedUserReturnsWithItsNumberAndTheGroupsThatAreLeft() throws Exception {
    Finding applied = check(Map.of("state", Presence.ABSENT));
    write("passwd");
    write("group", "band:x:1700:");

    assertThat(diffsOf(undo(applied)))
        .contains(Diff.of("state", "absent", "exists"), Diff.of("uid", Optional.empty(), "1500"))
        .noneMatch(diff -> diff.field().equals("in group crew"));
  }

  @Test
  void removeHomeKeepsAHomeThatHoldsAnotherUsers() throws Exception {
    Path home = Files.createDirectory(etc.resolve("home"));
    String own =
        "%s:x:%s:1500::%s:/bin/sh".formatted(NAME, Files.getAttribute(home, "unix:uid"), home);
    Map<String, ?> fields = Map.of("state", Presence.ABSENT, "removeHome", true);

    write("passwd", own);
    assertThat(diffsOf(check(fields))).contains(Diff.of("homedir", home, "deleted"));

    write("passwd", own, "inner:x:1501:1500::" + home + "/inner:/bin/sh");
    assertThat(diffsOf(check(fields)))
        .contains(
            Diff.of(
                "homedir", home, "kept, because the user inner has the home " + home + "/inner"));
  }

  @Test
  void aNewUserWithoutANumberComesAfterThoseThatDeclareOne() throws Exception {
    UserSpec unnumbered = user(Map.of("account", "tend-test-new"));
    UserSpec existing = user(Map.of());
    Map<UserSpec, Footprint> footprints =
        kind.survey(List.of(unnumbered, existing), driver.machine());

    assertThat(kind.uids(user(Map.of("uid", 7L))).touched()).contains(ShadowTools.DECLARED_UID);
    assertThat(footprints.get(unnumbered).reads()).contains(ShadowTools.DECLARED_UID);
    assertThat(footprints.get(existing).reads()).isEmpty();
  }

  @Test
  void refusesWhatWouldHarmTheAccountFiles() throws Exception {
    assertThat(driver.objections(user(Map.of("account", "root", "state", Presence.ABSENT))))
        .singleElement()
        .asString()
        .contains("never removes root");
    assertThat(driver.objections(user(Map.of("account", "--help"))))
        .singleElement()
        .asString()
        .contains("name of an account");
    assertThat(driver.objections(user(Map.of("comment", "x\nevil::0:0::/:"))))
        .singleElement()
        .asString()
        .contains("line break");
    assertThat(driver.objections(user(Map.of("passwordHash", ""))))
        .singleElement()
        .asString()
        .contains("let anyone in");
  }
}
