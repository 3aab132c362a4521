package dev.tend.service.age;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Bytes;
import dev.tend.control.spi.SecretService;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files and keys go both ways between Tend and the program {@code age}. */
class AgeProgramTest extends SecretsFolderFixture {
  private static final List<String> KEYS = List.of("prefix/identity.txt", "theirs");

  /** With two recipients, 38 bytes fill the armor's last line, and 65,254 Jagged's first read. */
  @ParameterizedTest
  @ValueSource(ints = {1, 38, 65_253, 65_254, 65_255, 65_535, 65_536, 65_537, 131_072})
  void eachSideOpensTheOthersFilesWithEitherSidesKey(int size) throws Exception {
    byte[] secret = new byte[size];
    new Random(size).nextBytes(secret);
    Files.write(path("clear"), secret);
    shell(
        """
        age-keygen -o theirs; age-keygen -y theirs >> .age-recipients
        age -R .age-recipients -o binary.age clear; age -a -R .age-recipients -o armored.age clear
        """);
    for (String key : KEYS) {
      for (String file : List.of("binary.age", "armored.age")) {
        assertThat(decrypt(service.keyring(identities(key), false), file))
            .contains(Bytes.copyOf(secret));
      }
    }

    files().encrypt(path("armored.age"), () -> Bytes.copyOf(secret));
    files().rekey(List.of(path("binary.age")));
    for (String key : KEYS) {
      shell("for file in *.age; do age -d -i %s $file | cmp - clear; done".formatted(key));
    }
    assertThat(shell("head -qn 1 armored.age binary.age"))
        .isEqualTo("-----BEGIN AGE ENCRYPTED FILE-----\nage-encryption.org/v1");
  }

  @Test
  void bothSidesDeriveTheSamePublicKeys() throws Exception {
    String theirs = shell("age-keygen -o theirs 2>/dev/null; age-keygen -y theirs");

    assertThat(service.generateKey(path("theirs")))
        .isEqualTo(new SecretService.KeyFile(false, List.of(theirs)));
    assertThat(shell("age-keygen -y prefix/identity.txt")).isEqualTo(ownKey);
  }

  @Test
  void anSshRecipientIsPassedOverAndAloneIsExplained() throws Exception {
    shell(
        """
        ssh-keygen -q -t ed25519 -N '' -f ssh
        printf pw | age -R ssh.pub -R .age-recipients -o both.age
        printf pw | age -R ssh.pub -o only.age
        """);

    assertThat(decrypt("both.age")).isEqualTo("pw");
    assertThatThrownBy(() -> decrypt("only.age")).hasMessageContaining("only to SSH");
    assertThatThrownBy(() -> decrypt("both.age", "ssh"))
        .hasMessageContaining("ssh:1: Tend takes no SSH");
  }

  @Test
  void theLongestListOfRecipientsCanBeReadAgain() throws Exception {
    Recipient other = Recipient.parse(generateKey("other"), "");
    List<Recipient> all =
        new ArrayList<>(Collections.nCopies(RecipientFinder.MAX_RECIPIENTS - 1, other));
    all.addFirst(Recipient.parse(ownKey, ""));
    Files.write(path("many.age"), AgeFile.encrypt(Bytes.utf8("pw"), all, true).toArray());

    assertThat(decrypt("many.age")).isEqualTo("pw");
  }
}
