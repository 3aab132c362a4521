package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.Value;
import dev.tend.api.machine.Machine;
import dev.tend.linux.LinuxMachine;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretTagTest extends GraphFolderFixture {
  private static final String VARS = "{db: {host: h, password: !secret hunter2}}";

  @AutoClose private final LinuxMachine machine = new LinuxMachine();

  @Override
  public Machine machine() {
    return machine;
  }

  private static Value secret(String text) {
    return new Value.Text(text, true, Place.NOWHERE);
  }

  @Test
  void fetchesFromFileEnvironmentAndCommand() throws Exception {
    write("line", "pw\r\n");
    write("key", "a\nb\n");
    assertThat(valueOf("", "!secret {file: line}")).isEqualTo(secret("pw"));
    assertThat(valueOf("", "!secret {cmd: [cat, key]}")).isEqualTo(secret("a\nb\n"));
    assertThat(valueOf("", "!secret {env: PATH}")).isEqualTo(secret(System.getenv("PATH")));
  }

  @Test
  void runsCommandOnceAndOnlyIfItIsNeeded() throws Exception {
    String fetch = "!secret {cmd: [sh, -c, 'echo x | tee -a runs']}";
    valueOf("{unused: !secret {cmd: ['false']}}", "[" + fetch + ", " + fetch + "]");
    assertThat(Files.readAllLines(folder.resolve("runs"))).hasSize(1);
  }

  @Test
  void templateIsSecretOnlyIfItReadsOne() throws Exception {
    assertThat(valueOf(VARS, "!text '{{ db.password | upper }}'")).isEqualTo(secret("HUNTER2"));
    assertThat(valueOf(VARS, "!text '{{ db }}'")).hasToString("(secret)");
    assertThat(valueOf(VARS, "!text '{{ db.host }}'")).isEqualTo(Value.of("h"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n", "\uFEFF\r\n"})
  void fileWithNothingButALineBreakHoldsNoSecret(String text) throws Exception {
    write("blank", text);
    assertThat(problems(withValue("", "!secret {file: blank}"))).contains("holds no secret");
  }

  @Test
  void nameCannotBeSecret() throws Exception {
    assertThat(problems("graph: g\nresources: {n: [{name: !secret hunter2}]}"))
        .contains("name cannot be made from a secret");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "!secret \"hunter2",
        "!secret hunter2: x",
        "!secret {hunter2}",
        "!secret #hunter2",
        "!secret {cmd: [sh, -c, 'echo hunter2; echo hunter2 >&2; exit 3']}",
        "!secret {env: TEND_TEST_NOT_SET}",
        "!text '{{ db[db.password] }}'",
        "!text '{{ db.password - 1 }}'",
        "!text '{{ (db.password ~ \"!\") | b64decode }}'",
        "!text '{% set p = db.password %}{{ {p: 1}.x }}'",
        "!text '{{ [1] | map(db.password) }}'",
        "!ref 'exec[{{ db.password }}].stdout'"
      })
  void noMessageShowsTheSecret(String value) throws Exception {
    assertThat(problems(withValue(VARS, value))).startsWith("g.yaml:5:").doesNotContain("hunter2");
  }

  /** The secret parts are shown in angle brackets. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          pg://{{ db.host }}:{{ db.password }}@x/{{ db.password }} => pg://h:<hunter2>@x/<hunter2>
          a={{ db.password | b64encode }}; b\\nc => a=<aHVudGVyMg==>; b\\nc
          {% set x = db.password | upper %}n {{ x[:2] }}\\n{{ x | length }} => n <HU>\\n<7>
          k: {{ key }}\\nrest => k: <a\\nb>\\nrest
          see {{ url }}! => see u:<hunter2>@h!
          {% if db.password %}set{% endif %} => set
          a {% if db.password == 'hunter2' %}weak{% endif %} => <a weak>
          {% for c in db.password.split('t') %}{{ c }}\\n{% endfor %}. => <hun\\ner2>\\n.
          n = {{ db.password.split('t')[1] }} => <n = er2>
          """)
  void onlyWhatATemplateMakesFromASecretIsASecretPart(String template, String parts)
      throws Exception {
    String vars =
        "{db: {host: h, password: !secret hunter2}, key: !secret \"a\\nb\", url: !text 'u:{{ db.password }}@h'}";
    Value.Text value = (Value.Text) valueOf(vars, "!text \"" + template + "\"");
    StringBuilder shown = new StringBuilder(value.text());
    for (SecretPart part : value.secretParts().reversed()) {
      shown.insert(part.end(), '>').insert(part.start(), '<');
    }
    assertThat(value.secret()).isTrue();
    assertThat(shown.toString().replace("\n", "\\n")).isEqualTo(parts);
  }
}
