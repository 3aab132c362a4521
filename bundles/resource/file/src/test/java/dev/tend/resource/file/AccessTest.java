package dev.tend.resource.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Change;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest extends FileFixture {
  @ParameterizedTest
  @CsvSource({"644,0644", "0644,0644", "2750,2750", "4755,4755", "1777,1777", "0o700,0700"})
  void setsAllTwelveBitsOfFilesAndFolders(String written, String meant) throws Exception {
    apply(file("f").content("x").mode(written));
    apply(file("d/").mode(written));
    assertThat(mode("f")).isEqualTo(meant);
    assertThat(mode("d")).isEqualTo(meant);
  }

  @Test
  void aChangeOfModeDoesNotRewriteTheFile() throws Exception {
    Object inode = Files.getAttribute(write("f", "x"), "unix:ino");
    apply(file("f").content("x").mode("g+w,o="));
    assertThat(mode("f")).isEqualTo("0660");
    assertThat(Files.getAttribute(at("f"), "unix:ino")).isEqualTo(inode);
  }

  @Test
  void newContentKeepsTheModeAndAttributes() throws Exception {
    write("f", "old");
    sh("chmod 664 f; setfattr -n user.note -v kept f; setfacl -m u:$(id -u):r f");
    String acl = sh("getfacl -n f");
    apply(file("f").content("new"));
    assertThat(mode("f")).isEqualTo("0664");
    assertThat(sh("getfattr --only-values -n user.note f")).isEqualTo("kept");
    assertThat(sh("getfacl -n f")).isEqualTo(acl);
  }

  @Test
  void anUnknownAccountHoldsUpOnlyTheCheck() throws Exception {
    assertThat(obstacle(file("f").owner("tend-no-such"))).contains("no user \"tend-no-such\"");
    assertThat(obstacle(file("f").group("tend-no-such"))).contains("no group \"tend-no-such\"");
  }

  @Test
  @Tag("root")
  void setsOwnersByNameOrNumberAndKeepsThoseNotDeclared() throws Exception {
    apply(file("f").content("one").owner("4001").group("4002"));
    apply(file("f").content("two"));
    assertThat(owners("f")).isEqualTo("4001:4002");
    assertThat(diffs(apply(file("f").owner("root")))).containsExactly("owner: 4001 -> root");
    assertThat(owners("f")).isEqualTo("0:4002");
  }

  @Test
  @Tag("root")
  void onlyADeclaredSetIdBitSurvivesAChangeOfOwner() throws Exception {
    apply(file("f").content("one").mode("4755"));
    apply(file("f").owner("4001").mode("4755"));
    assertThat(mode("f")).isEqualTo("4755");
    apply(file("f").content("two").owner("0").mode("u+x"));
    assertThat(mode("f")).isEqualTo("0755");
  }

  @Test
  @Tag("root")
  void theOwnerOfALinkIsThatOfTheLinkItself() throws Exception {
    write("f", "x");
    apply(file("l").target("f").owner("4001").mode("0600"));
    apply(file("l").target("f").group("4002"));
    apply(file("l").target("./f"));
    assertThat(owners("l")).isEqualTo("4001:4002");
    assertThat(owners("f") + " " + mode("f")).isEqualTo("0:0 0644");
  }

  @Test
  void leavesAPlantedHardLinkAlone() throws Exception {
    mkdir("shared");
    chmod("shared", 0777);
    Files.createLink(at("shared/f"), write("victim", "private"));
    assertThat(failure(change(file("shared/f").mode("0666")))).hasMessageContaining("hard link");
    assertThat(failure(change(file("copy").source(at("shared/f")))))
        .hasMessageContaining("hard link");
    apply(file("shared/f").content("new").mode("0666"));
    assertThat(at("victim")).hasContent("private");
    assertThat(mode("victim")).isEqualTo("0644");
  }

  @Test
  @Tag("root")
  void aSecretNeverGoesToWhoeverMadeTheFileFirstInASharedFolder() throws Exception {
    write("tmp/key", "mine");
    sh("chmod 1777 tmp; chown 4001:4001 tmp/key; setfacl -m u:4001:r tmp/key");
    assertThat(obstacle(file("tmp/key").content("hunter2").mode("0600")))
        .contains("belongs to user 4001", "declare its owner");

    apply(file("tmp/key").content("hunter2").mode("0640").owner("0"));
    assertThat(owners("tmp/key")).isEqualTo("0:0");
    assertThat(sh("getfacl -n tmp/key")).doesNotContain("4001");
  }

  @Test
  @Tag("root")
  void aSecretStaysWithTheUserWhoseFolderItIsIn() throws Exception {
    write("home/key", "old");
    sh("chown -R 4001 home; chmod 600 home/key");
    apply(file("home/key").content("hunter2"));
    assertThat(owners("home/key")).isEqualTo("4001:0");
  }

  @Test
  void aFileThatBecomesReadableAfterTheCheckGetsNoSecret() throws Exception {
    Change change = change(file("key").content("hunter2"));
    write("key", "open");
    assertThat(failure(change)).hasMessageContaining("declare its mode");
    assertThat(at("key")).hasContent("open");
  }

  @Test
  void aSecretKeepsTheWholeModeOfAPrivateFile() throws Exception {
    write("tool", "old");
    chmod("tool", 04750);
    apply(file("tool").content("hunter2"));
    assertThat(mode("tool")).isEqualTo("4750");
  }
}
