package dev.tend.service.age;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Bytes;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.control.spi.SecretService;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncryptAndRekeyTest extends SecretsFolderFixture {
  @Test
  void theNearestListCountsUnlessOneIsGiven() throws Exception {
    write("production/.age-recipients", "# The servers.\n\n" + generateKey("server"));
    encrypt("staging/deep/db.age", "a");
    assertThat(warnings).isEmpty();
    encrypt("production/db.age", "b");
    assertThat(warnings).singleElement().asString().contains("your key, " + ownKey + ", is not in");
    service
        .files(identities(), Optional.of(path(".age-recipients")), warnings::add)
        .encrypt(path("production/own.age"), () -> Bytes.utf8("c"));

    assertThat(decrypt("staging/deep/db.age")).isEqualTo("a");
    assertThat(decrypt("production/db.age", "server")).isEqualTo("b");
    assertThatThrownBy(() -> decrypt("production/db.age")).hasMessageContaining("not encrypted to");
    assertThat(decrypt("production/own.age")).isEqualTo("c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          touch a/.git | in its repository
          chmod 1777 a | which other users can write to
          chmod 666 .age-recipients | every user can add a key
          echo '# Nobody.' > a/.age-recipients | a/.age-recipients lists no key
          sed -i 's/$/ # me/' .age-recipients | .age-recipients:1: a key must be alone on its line
          sed -i 's/.$//' .age-recipients | .age-recipients:1: this public key is mistyped
          cat prefix/identity.txt >> .age-recipients | .age-recipients:4: this is a private key
          echo ssh-ed25519 AAAA >> .age-recipients | .age-recipients:2: Tend takes no SSH
          """)
  void nothingIsAskedForOrWrittenWithoutAGoodList(String change, String message) throws Exception {
    shell("mkdir -p a/b; " + change);
    SecretService.ClearText never =
        () -> {
          throw new AssertionError("the secret was asked for");
        };

    assertThatThrownBy(() -> files().encrypt(path("a/b/db.age"), never))
        .hasMessageContaining(message)
        .hasMessageNotContaining("AGE-SECRET");
    assertThat(path("a/b")).isEmptyDirectory();
  }

  @Test
  void onlyAnEncryptedFileIsReplacedAndItKeepsItsModeAndItsLinks() throws Exception {
    write("password.txt", "clear");
    assertThatThrownBy(() -> encrypt("password.txt", "x")).hasMessageContaining("not overwritten");
    assertThat(path("password.txt")).hasContent("clear");

    encrypt("db.age", "old");
    shell("chmod 640 db.age; ln -s db.age link.age");
    encrypt("link.age", "new");
    assertThatThrownBy(() -> encrypt("db.age", "\n")).hasMessageContaining("is empty");
    assertThatThrownBy(() -> encrypt("db.age", "x".repeat(SecretService.MAX_BYTES + 1)))
        .hasMessageContaining("larger than 16 MiB");
    assertThat(decrypt("db.age")).isEqualTo("new");
    assertThat(shell("stat -c %a db.age; readlink link.age")).isEqualTo("640\ndb.age");
  }

  @Test
  void rekeyingFollowsEachFilesOwnListAndKeepsItsMode() throws Exception {
    for (String name : List.of("a.age", "production/b.age", ".git/c.age")) {
      encrypt(name, name);
    }
    shell("chmod 600 a.age; ln -s .git/c.age link.age");
    write(".age-recipients", generateKey("new"));
    write("production/.age-recipients", ownKey + "\n" + generateKey("server"));

    assertThat(files().rekey(List.of(folder, path("a.age"))))
        .containsExactly(path("a.age"), path("production/b.age"));
    assertThat(warnings).singleElement().asString().contains("will not open");
    assertThat(decrypt("a.age", "new")).isEqualTo("a.age");
    assertThat(decrypt("production/b.age", "server")).isEqualTo("production/b.age");
    assertThatThrownBy(() -> decrypt("a.age")).hasMessageContaining("not encrypted to");
    assertThatThrownBy(() -> decrypt("production/b.age", "new"))
        .hasMessageContaining("not encrypted to");
    assertThat(shell("stat -c %a a.age")).isEqualTo("600");
  }

  @Test
  void aFileThatMerelyQuotesArmorIsNotOverwrittenButOneWithAConflictIs() throws Exception {
    write("sops.yaml", "password: ENC[x]\nsops:\n  enc: |\n    " + Armor.BEGIN);
    write("db.age", "<<<<<<< HEAD\n" + Armor.BEGIN);

    assertThatThrownBy(() -> encrypt("sops.yaml", "a")).hasMessageContaining("is not overwritten");
    encrypt("db.age", "a");
    assertThat(decrypt("db.age")).isEqualTo("a");
  }

  @Test
  void rekeyingChangesNoFileUnlessAllCanBeOpened() throws Exception {
    encrypt("a.age", "a");
    write("b.age", "clear");
    write("theirs/.age-recipients", generateKey("other"));
    encrypt("theirs/c.age", "c");
    String listing = "find . -type f -exec cksum {} + | sort";
    String before = shell(listing);

    assertThatThrownBy(() -> files().rekey(List.of(folder)))
        .isInstanceOf(InvalidGraphException.class)
        .hasMessageContainingAll(
            "b.age is not encrypted with", "c.age is not encrypted to", "no file was changed");
    assertThat(shell(listing)).isEqualTo(before);
    assertThatThrownBy(() -> files().rekey(List.of(path("prefix"))))
        .hasMessageContaining("there is no .age file");
  }
}
