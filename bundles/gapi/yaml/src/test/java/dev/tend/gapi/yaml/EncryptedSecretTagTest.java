package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.gapi.Keyring;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.SecretSource;
import dev.tend.api.graph.Value;
import dev.tend.control.spi.SecretService;
import dev.tend.linux.LinuxMachine;
import dev.tend.service.age.AgeSecretService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code !secret {age: FILE}} in a graph that is only examined, with a key and without. */
class EncryptedSecretTagTest extends GraphFolderFixture {
  private static final String VARS =
      "{pw: !secret {age: db.age}, db: {host: h}, login: !expr 'pw | from_yaml'}";

  @AutoClose private final LinuxMachine machine = new LinuxMachine();
  private final SecretService service = new AgeSecretService(machine);
  private Path key;
  private Bytes encrypted;

  @Override
  public Keyring keyring() {
    return service.keyring(new SecretService.Identities(List.of(), Optional.of(folder)), true);
  }

  @BeforeEach
  void encrypt() throws Exception {
    key = folder.resolve(SecretService.PREFIX_KEY);
    String publicKey = service.generateKey(key).publicKeys().getFirst();
    encrypted = service.encrypt(Bytes.utf8("12:34\r\n"), publicKey);
    Files.write(folder.resolve("db.age"), encrypted.toArray());
  }

  @Test
  void aSecretOfOneLineLosesItsEndingAndKeepsItsSourceInATemplate() throws Exception {
    Value.Text text = (Value.Text) valueOf(VARS, "!text 'pw={{ pw }};'");

    assertThat(text).isEqualTo(new Value.Text("pw=12:34;", true, Place.NOWHERE));
    assertThat(text.secretParts())
        .containsExactly(
            new SecretPart(3, 8, Optional.of(new SecretSource.FromEncrypted(encrypted))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "!var pw",
        "!expr pw",
        "!text 'a {{ pw }}'",
        "!text '{{ pw | b64encode }}'",
        "!secret {cmd: ['false', !var pw]}"
      })
  void withNoKeyWhatIsMadeFromASecretIsAStandIn(String value) throws Exception {
    Files.delete(key);

    assertThat(valueOf(VARS, value))
        .isInstanceOfSatisfying(
            Value.Text.class,
            text -> {
              assertThat(text.secret()).isTrue();
              assertThat(text.text()).contains(Keyring.STAND_IN);
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "!text '{{ pw | int + 1 }}'",
        "!text '{{ pw.split(\":\")[1] }}'",
        "!text '{{ (pw | from_json).user }}'",
        "!text '{{ db[pw] }}'",
        "!expr 'pw.split(\":\")'",
        "!text '{% include \"user.j2\" %}'",
        "!var login.user"
      })
  void withNoKeyAResourceThatNeedsTheTextWaitsAndIsNoMistake(String value) throws Exception {
    Files.delete(key);
    write("user.j2", "{{ (pw | from_json).user }}");
    Graph graph = load(withValue(VARS, value));

    assertThat(graph.sharing().gaps())
        .map(gap -> gap.resource().orElseThrow().id().toString())
        .containsExactly("noop[a]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          {{ pw }} {{ nosuch }}; "nosuch" is undefined
          {{ pw }} {{ db.hots }}; db has no
          {{ pw | uper }}; there is no filter "uper"
          """)
  void withNoKeyAMisspellingAfterASecretIsStillFound(String template, String message)
      throws Exception {
    Files.delete(key);

    assertThat(problems(withValue(VARS, "!text '" + template + "'"))).contains(message);
  }

  @Test
  void aFileThatIsNotEncryptedIsRefusedAtTheTag() throws Exception {
    write("db.age", "hunter2");

    assertThat(problems(withValue("", "!secret {age: db.age}")))
        .startsWith("g.yaml:5:12: db.age is not encrypted")
        .doesNotContain("hunter2");
  }
}
