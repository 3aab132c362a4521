package dev.tend.resource.password;

import static dev.tend.api.kind.Cause.EVENT;
import static dev.tend.api.kind.Cause.RECHECK;
import static dev.tend.api.kind.Cause.REFRESH;
import static dev.tend.api.kind.Cause.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.kind.Change;
import dev.tend.linux.KindDriver;
import dev.tend.linux.NamespacedJvm;
import dev.tend.resource.password.PasswordKind.Spec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class PasswordKindTest {
  private static final Spec SAVED = new Spec(20, true, false);
  private static final Spec UNSAVED = new Spec(20, false, false);
  private static final Spec RECOVERING = new Spec(20, true, true);

  @AutoClose private final KindDriver<Spec> rig;
  private final Path file;

  PasswordKindTest(@TempDir Path folder) {
    rig = new KindDriver<>(new PasswordKind(), folder);
    file = rig.privateFolder().resolve("password");
  }

  @Test
  void aCheckWritesAndPublishesNothing() throws Exception {
    assertThat(rig.check(SAVED, START)).isInstanceOf(Change.class);
    assertThat(rig.privateFolder()).doesNotExist();
    assertThat(rig.outputs).isEmpty();
  }

  @Test
  void aSavedPasswordIsPrivateAndIsSentAgainAfterARestart() throws Exception {
    Change change = rig.apply(SAVED, START);
    String first = password();
    assertThat(change.verb()).isEqualTo(Change.Verb.CREATE);
    assertThat(first).matches("[A-Za-z]{20}");
    assertThat(file).hasContent(first);
    assertThat(mode()).isEqualTo("rw-------");
    restart();
    rig.expectInOrder(SAVED, START, EVENT, RECHECK);
    assertThat(password()).isEqualTo(first);
  }

  @Test
  void anUnsavedPasswordLastsAsLongAsTheProcess() throws Exception {
    rig.apply(UNSAVED, START);
    String first = password();
    rig.expectInOrder(UNSAVED, EVENT, RECHECK);
    assertThat(file).isEmptyFile();
    restart();
    rig.apply(UNSAVED, START);
    assertThat(password()).hasSize(20).isNotEqualTo(first);
  }

  @Test
  void aNotificationMakesANewOneAndTheChangeShowsNeither() throws Exception {
    rig.apply(SAVED, START);
    String first = password();
    Change change = rig.apply(SAVED, REFRESH);
    assertThat(password()).isNotEqualTo(first);
    assertThat(file).hasContent(password());
    assertThat(change.isAlways()).isTrue();
    assertThat(change.diffs() + change.fingerprint()).doesNotContain(first, password());
  }

  @Test
  void deletingTheFileWakesItAndGivesANewPassword() throws Exception {
    rig.watch(SAVED);
    rig.apply(SAVED, START);
    String first = password();
    rig.settle();
    rig.signals.changes.set(0);
    Files.delete(file);
    rig.signals.awaitChange();
    rig.apply(SAVED, EVENT);
    assertThat(password()).isNotEqualTo(first);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "short", "abcdefghijklmnopqrs1", "abcdefghijklmnopqrsé"})
  void aDamagedFileIsAnErrorUnlessItMayBeRecovered(String damage) throws Exception {
    rig.apply(SAVED, START);
    Files.writeString(file, damage);
    restart();
    assertThatThrownBy(() -> rig.check(SAVED, START))
        .hasMessageContainingAll(file.toString(), "20 letters", "checkrecovery");
    rig.apply(RECOVERING, START);
    assertThat(file).hasContent(password());
  }

  @Test
  void aFifoIsDamageAndIsNeverOpened() throws Exception {
    rig.makePrivateFolder();
    NamespacedJvm.execute("mkfifo", file.toString());
    assertThatThrownBy(() -> rig.check(SAVED, START)).hasMessageContaining("20 letters");
    rig.apply(RECOVERING, START);
    assertThat(file).isRegularFile();
  }

  @Test
  void aMarkerThatHoldsTextIsAnError() throws Exception {
    rig.apply(UNSAVED, START);
    Files.writeString(file, "a".repeat(20));
    assertThatThrownBy(() -> rig.check(UNSAVED, EVENT)).hasMessageContaining("is not empty");
  }

  @Test
  void takesAPasswordWrittenByHandAndClosesItsMode() throws Exception {
    rig.makePrivateFolder();
    Files.writeString(file, "a".repeat(20) + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    rig.apply(SAVED, START);
    assertThat(password()).isEqualTo("a".repeat(20));
    assertThat(mode()).isEqualTo("rw-------");
  }

  @Test
  void switchingSavedInARunningTendKeepsThePassword() throws Exception {
    rig.apply(UNSAVED, START);
    String first = password();
    rig.apply(SAVED, START);
    assertThat(file).hasContent(first);
    rig.apply(UNSAVED, START);
    assertThat(file).isEmptyFile();
    assertThat(password()).isEqualTo(first);
  }

  @Test
  void switchingSavedBetweenRunsIsNoDamage() throws Exception {
    rig.apply(UNSAVED, START);
    restart();
    rig.apply(SAVED, START);
    assertThat(file).hasContent(password());
    restart();
    rig.apply(UNSAVED, START);
    assertThat(file).isEmptyFile();
  }

  @Test
  void theLongestPasswordUsesEveryLetterAndIsReadBack() throws Exception {
    Spec longest = new Spec(PasswordKind.LONGEST, true, false);
    rig.apply(longest, START);
    assertThat(password().chars().distinct()).hasSize(52);
    rig.expectInOrder(longest, RECHECK);
  }

  private void restart() {
    rig.outputs.clear();
  }

  private String password() {
    return rig.published("password").orElseThrow().lossyText();
  }

  private String mode() throws Exception {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }
}
