package dev.tend.service.age;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EditTest extends SecretsFolderFixture {
  private String encrypted;

  @BeforeEach
  void encryptOne() throws Exception {
    encrypt("db.yaml.age", "old");
    encrypted = Files.readString(path("db.yaml.age"));
  }

  private boolean editWith(String editor, String name) throws Exception {
    return files()
        .edit(
            path(name),
            Map.of(
                "VISUAL",
                editor,
                "EDITOR",
                "false",
                "PATH",
                System.getenv("PATH"),
                "HOME",
                folder.toString()));
  }

  /** The script gets the clear text's path as $2, as an editor does after a flag such as --wait. */
  private boolean edit(String script) throws Exception {
    write("my editor", "cd; echo $2 > edited; touch $2~ $TMPDIR/.swap\n" + script);
    return editWith("sh '" + path("my editor") + "' --wait", "db.yaml.age");
  }

  private Path edited() throws Exception {
    return Path.of(shell("cat edited"));
  }

  @Test
  void theClearTextLiesInAPrivateFolderInMemoryThatGoesWithAllInIt() throws Exception {
    assertThat(edit("(stat -f -c %T $2; stat -c %a $2 $TMPDIR) > seen; sed -i s/old/new/ $2"))
        .isTrue();

    assertThat(path("seen")).hasContent("tmpfs\n600\n700");
    assertThat(edited()).hasFileName("db.yaml");
    assertThat(edited().getParent()).doesNotExist();
    assertThat(decrypt("db.yaml.age")).isEqualTo("new");
  }

  @Test
  void aTextThatOnlyGainsALineBreakLeavesTheFileUntouched() throws Exception {
    assertThat(edit("echo >> $2")).isFalse();
    assertThat(path("db.yaml.age")).hasContent(encrypted);
  }

  @ParameterizedTest
  @CsvSource({
    "echo new > $2; exit 3, ended with status 3",
    "echo > $2, the secret is empty",
    "rm $2, cannot read"
  })
  void aFailedEditChangesNothingAndLeavesNothing(String script, String message) throws Exception {
    assertThatThrownBy(() -> edit(script)).hasMessageContaining(message);

    assertThat(path("db.yaml.age")).hasContent(encrypted);
    assertThat(edited().getParent()).doesNotExist();
  }

  @Test
  void neitherOfTwoConcurrentChangesIsLost() throws Exception {
    encrypt("pulled.age", "theirs");

    assertThatThrownBy(() -> edit("cp pulled.age db.yaml.age; printf mine > $2"))
        .hasMessageContainingAll("was changed while you edited it", "db.yaml.edited-1.age");
    assertThat(decrypt("db.yaml.age")).isEqualTo("theirs");
    assertThat(decrypt("db.yaml.edited-1.age")).isEqualTo("mine");
  }

  @Test
  void anInterruptThatTheEditorOutlivesLosesNothing() throws Exception {
    assertThat(editWith("kill -INT $$; printf new >", "db.yaml.age")).isTrue();
  }

  @Test
  void aMissingFileIsMade() throws Exception {
    assertThat(editWith("printf new >", "more/new.age")).isTrue();
    assertThat(decrypt("more/new.age")).isEqualTo("new");
  }

  @Test
  void aFolderOnDiskIsNeverUsed() {
    assertThatThrownBy(() -> MemoryFolder.create(List.of(Path.of("target"), path("missing"))))
        .hasMessageContaining("there is no folder in memory");
  }

  @Test
  void whatAKilledEditLeftIsDeletedByTheNext() throws Exception {
    try (MemoryFolder parent = MemoryFolder.create(MemoryFolder.candidates(Map.of()))) {
      Path abandoned = parent.path().resolve("tend-secret-" + shell("echo $$") + "-1");
      Files.writeString(Files.createDirectory(abandoned).resolve("db"), "old");
      try (MemoryFolder live = MemoryFolder.create(List.of(parent.path()));
          MemoryFolder _ = MemoryFolder.create(List.of(parent.path()))) {
        assertThat(abandoned).doesNotExist();
        assertThat(live.path()).exists();
      }
    }
  }
}
