package dev.tend.service.age;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.gapi.Keyring;
import dev.tend.control.spi.SecretService;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgeKeyringTest extends SecretsFolderFixture {
  @BeforeEach
  void encryptOne() throws Exception {
    encrypt("db.age", "hunter2");
  }

  private Keyring examining(String... identities) {
    return service.keyring(identities(identities), true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sed 's/$/\\r/'",
        "printf '\\357\\273\\277'; cat",
        "echo; cat; printf '\\n \\r\\n'",
        "head -c -1",
        "sed 's/.*/  & /'",
        "iconv -t UTF-16"
      })
  void filesReadTheSameHoweverTheyWereSaved(String change) throws Exception {
    shell(
        "for f in db.age prefix/identity.txt .age-recipients; do (%s) <$f >new; cat new >$f; done"
            .formatted(change));
    encrypt("next.age", "hunter3");

    assertThat(decrypt("db.age")).isEqualTo("hunter2");
    assertThat(decrypt("next.age")).isEqualTo("hunter3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          echo hunter2 ~ is not encrypted with age
          true ~ is empty
          echo version https://git-lfs.github.com/spec/v1 ~ git lfs pull
          echo '$ANSIBLE_VAULT;1.1;AES256' ~ ansible-vault view
          echo '<<<<<<< HEAD'; cat db.age; echo =======; cat db.age; echo '>>>>>>> b' ~ a merge conflict
          echo hunter2; cat db.age ~ has other text before
          head -n 3 db.age ~ does not end with
          cat db.age db.age ~ are not Base64
          sed 3d db.age ~ its header
          sed '1d;$d' db.age | base64 -d | head -c 100 ~ its header
          sed '1d;$d' db.age | base64 -d | head -c -10 ~ it is cut short
          sed '1d;$d' db.age | base64 -d | sed 's/$/\\r/' ~ line endings were converted
          sed '1d;$d' db.age | base64 -d | sed 's/^-> X25519/-> scrypt/' ~ with a passphrase
          head -c 16777217 /dev/zero | age -R .age-recipients ~ more than 16 MiB
          """)
  void aFileThatIsNotWellFormedIsExplainedEvenWithNoKey(String maker, String message)
      throws Exception {
    shell("(" + maker + ") > bad.age; rm prefix/identity.txt");

    assertThatThrownBy(() -> decrypt(examining(), "bad.age"))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("bad.age ")
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void noFileThatIsChangedOrCutShortGivesASecret() throws Exception {
    byte[] whole = service.encrypt(Bytes.utf8("hunter2"), ownKey).toArray();
    Keyring keyring = service.keyring(identities(), false);
    for (int i = 0; i < whole.length; i++) {
      byte[] changed = whole.clone();
      changed[i] ^= 1;
      for (byte[] bad : new byte[][] {changed, Arrays.copyOf(whole, i)}) {
        assertThatThrownBy(() -> keyring.decrypt("f", Bytes.copyOf(bad)))
            .as("at byte %d", i)
            .isInstanceOf(Failure.class);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {16 + 100, 16 + 100 + 65_552, -1})
  void aLongFileThatLosesWholeChunksOrGainsAByteIsDamaged(int lost) throws Exception {
    byte[] whole = service.encrypt(Bytes.copyOf(new byte[131_072 + 100]), ownKey).toArray();
    Files.write(path("cut.age"), Arrays.copyOf(whole, whole.length - lost));

    assertThatThrownBy(() -> decrypt("cut.age")).hasMessageContaining("changed or cut short");
  }

  @Test
  void withNoKeyTheErrorSaysHowToGetOneAndAnExaminationGoesOn() throws Exception {
    Files.delete(path("prefix/identity.txt"));

    assertThatThrownBy(() -> decrypt("db.age"))
        .hasMessageContainingAll("no key in", "tend secret keygen", ".age-recipients", "rekey");
    assertThat(decrypt(examining(), "db.age")).isEmpty();
  }

  @Test
  void aGivenKeyThatIsNoRecipientIsNamedEvenInAnExamination() throws Exception {
    String other = generateKey("other");

    assertThatThrownBy(() -> decrypt(examining("other"), "db.age"))
        .hasMessageContainingAll("db.age is not encrypted to the key in", other, "secret encrypt");
    assertThat(decrypt("db.age", "other", "prefix/identity.txt")).isEqualTo("hunter2");
    shell("cat prefix/identity.txt >> other");
    assertThat(decrypt("db.age", "other")).isEqualTo("hunter2");
  }

  @Test
  void anExaminationUsesThePrefixsKeyOnlyWhileItFits() throws Exception {
    Keyring keyring = examining();
    assertThat(decrypt(keyring, "db.age")).contains(Bytes.utf8("hunter2"));

    Files.delete(path("prefix/identity.txt"));
    generateKey("prefix/identity.txt");
    assertThat(decrypt(keyring, "db.age")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chmod 640 key | is open to other users (mode 0640); run chmod 600
          sed -i '3s/.$//' key | key:3: this private key is mistyped
          cat .age-recipients > key | key:1: this is a public key
          cat db.age > key | key:1: this identity is itself encrypted
          sed -i 3d key | holds no private key
          rm key | no such file
          rm key; mkfifo key | not a regular file
          """)
  void aKeyThatCannotBeUsedIsRefusedWithoutBeingQuoted(String change, String message)
      throws Exception {
    shell("cp -p prefix/identity.txt key; " + change);
    String secretPart = Files.readAllLines(path("prefix/identity.txt")).getLast().substring(16, 30);

    assertThatThrownBy(() -> decrypt("db.age", "key"))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining(secretPart);
  }

  @Test
  void aNewKeyIsPrivateAndNoFileIsOverwrittenWithOne() throws Exception {
    assertThat(shell("stat -c %a prefix prefix/identity.txt")).isEqualTo("700\n600");
    assertThat(service.generateKey(path("prefix/identity.txt")))
        .isEqualTo(new SecretService.KeyFile(false, List.of(ownKey)));
    write("notes", "text");
    assertThatThrownBy(() -> generateKey("notes")).isInstanceOf(Failure.class);
    assertThat(path("notes")).hasContent("text");
  }
}
