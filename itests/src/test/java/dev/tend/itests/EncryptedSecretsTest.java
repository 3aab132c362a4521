package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code !secret {age: FILE}} and {@code tend secret}, beside the program {@code age}. */
class EncryptedSecretsTest {
  private static final String CONFIGURATION =
      "file: [{name: $DIR/conf, content: !secret {age: db.age}}]";

  @AutoClose private final TestSite site = new TestSite();

  @BeforeEach
  void encryptWithAge() throws IOException {
    site.shell("age-keygen -o key 2>/dev/null; age-keygen -y key > .age-recipients");
    encrypt("first-secret");
  }

  private void encrypt(String secret) throws IOException {
    site.shell("echo " + secret + " | age -R .age-recipients -o next; mv next db.age");
  }

  private String decrypted() throws IOException {
    return site.shell("age -d -i key db.age");
  }

  @Test
  void aRunFollowsItsKeyAndItsSecretAndUndoesWithoutTheFileOrTheClearText() throws IOException {
    site.resources(
        CONFIGURATION
            + "\nexec: [{name: e, cmd: 'true', undocmd: 'echo $PW > $DIR/undone', shell: /bin/sh,"
            + " env: {PW: !secret {age: db.age}}, on_remove: undo}]");
    assertThat(site.apply().failed().log())
        .contains("graph.yaml:3:", "db.age is encrypted, and there is no key");
    String key = site.tend("secret", "keygen").finish().succeeded().out().strip();
    site.shell("echo " + key + " >> .age-recipients");
    assertThat(site.tend("secret", "rekey", "--identity", "key").finish().succeeded().out())
        .isEqualTo("rekeyed db.age\n");

    TendProcess tend = site.run();
    site.awaitContent("conf", "first-secret");
    site.shell("age-keygen -y key > .age-recipients");
    encrypt("second-secret");
    tend.awaitLog("add its public key, " + key);
    site.shell("cp -p key next; mv next prefix/identity.txt");
    site.awaitContent("conf", "second-secret");
    assertThat(tend.stop().succeeded().all()).doesNotContain("-secret");
    assertThat(site.shell("grep -rlE '(first|second)-secret' prefix || true")).isEmpty();

    site.resources("noop: [{name: n}]");
    site.shell("rm db.age; mv prefix/identity.txt next");
    assertThat(site.apply().failed().all()).contains("needs --identity").doesNotContain("rekey");
    site.shell("mv next prefix/identity.txt");
    site.apply().succeeded();
    assertThat(site.lines("undone")).containsExactly("second-secret");
  }

  @Test
  void aSavedPlanHoldsNoSecretAndRemembersWhereTheKeyIs() throws IOException {
    site.resources(CONFIGURATION);
    String shown =
        site.tend("plan", GRAPH, "--identity", "key", "--out", "a.plan", "--show-diff")
            .finish()
            .succeeded()
            .all();
    assertThat(shown + site.shell("mkdir elsewhere; cat a.plan"))
        .doesNotContain("first-secret", "AGE-SECRET");

    site.tend("apply", "../a.plan").in("elsewhere").finish().succeeded();
    assertThat(site.path("conf")).hasContent("first-secret");
  }

  @Test
  void validateJudgesASecretsTextOnlyIfItHasAKey() throws IOException {
    site.resources(
        """
        user: [{name: u, password_hash: !secret {age: db.age}, uid: !secret {age: db.age}}]
        ssh_authorized_key: [{name: k, user: u, key: !secret {age: db.age}}]
        file: [{name: /a, mode: !secret {age: db.age}}]
        """);

    assertThat(site.tend("validate", GRAPH).finish().succeeded().log()).isEmpty();
    assertThat(site.tend("validate", GRAPH, "--identity", "key").finish().failed().log())
        .contains("uid must be", "no public key", "mode: ")
        .doesNotContain("first-secret");
  }

  @Test
  void aSecretIsPipedInOrTypedWithoutEcho() throws IOException {
    site.write("clear", "piped\n");
    site.tend("secret", "encrypt", "db.age").after("exec < clear").finish().succeeded();
    assertThat(decrypted()).isEqualTo("piped");

    TendProcess tend = site.tend("secret", "encrypt", "db.age").onTerminal().start();
    tend.awaitOut("Secret: ").type("typed-é\n");
    tend.awaitOut("Again: ").type("typed-é\n");
    assertThat(tend.awaitExit().succeeded().all()).doesNotContain("typed");
    assertThat(decrypted()).isEqualTo("typed-é");
  }

  @Test
  void vimEditsOnTheTerminalAndKeepsNothingInTheUsersHome() throws IOException {
    site.write("vimrc", "set nocompatible backup backupdir=$DIR directory=$DIR backupskip=\n");
    TendProcess tend =
        site.tend("secret", "edit", "db.age", "--identity", "key")
            .env("VISUAL", "vim.tiny -u vimrc")
            .env("HOME", "$DIR")
            .onTerminal()
            .start();
    tend.awaitOut("first-secret").type(":s/first/edited/\n:wq\n");
    tend.awaitExit().succeeded();

    assertThat(decrypted()).isEqualTo("edited-secret");
    assertThat(site.shell("grep -rlE '(first|edited)-secret' . || true")).isEmpty();
  }

  @Test
  void aSignalEndsTheEditorAndDeletesTheClearText() throws IOException {
    site.script("editor", "echo changed > $1; echo $1 > edited; sleep 600 & echo $! > pid; wait");
    TendProcess tend =
        site.tend("secret", "edit", "db.age", "--identity", "key")
            .env("VISUAL", "./editor")
            .start();
    long child = site.awaitPid("pid");
    Path clear = Path.of(site.lines("edited").getFirst());
    assertThat(clear).exists();

    tend.signal("HUP").awaitExit().exitedWith(130);
    assertThat(clear.getParent()).doesNotExist();
    assertThat(ProcessHandle.of(child).flatMap(it -> it.info().command())).isEmpty();
    assertThat(decrypted()).isEqualTo("first-secret");
  }
}
