package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.machine.Machine;
import dev.tend.api.travel.Portable;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes to another host, and what stays. */
class YamlPackerTest extends GraphFolderFixture {
  /** A command would need it, and so would fail. */
  @Override
  public Machine machine() {
    return null;
  }

  private Map<String, String> pack(String... facts) throws Exception {
    hostnameIsFixed = true;
    try (Portable.Packer packer =
        new YamlGapi().packer(this, facts.length == 0 ? new YamlGapi().facts() : List.of(facts))) {
      Map<String, String> files = new TreeMap<>();
      packer
          .pack()
          .files()
          .forEach((path, content) ->
              files.put(
                  folder.relativize(path.toAbsolutePath().normalize()).toString(),
                  content.lossyText()));
      return files;
    }
  }

  @Test
  void takesWhatThatHostReadsAndNothingThatIsNamedByAnAbsolutePath() throws Exception {
    for (String name : List.of("os/plan9.yaml", "os/other.yaml", "local.yaml")) {
      write(name, "vars: {}");
    }
    for (String name : List.of("t.j2", "near", "far")) {
      write(name, "text");
    }
    write(
        graphFile,
        """
        graph: g
        include: [!text "os/{{ facts.os.id }}.yaml", %1$s/local.yaml, "%1$s/os/*.yaml"]
        resources:
          noop:
          - {name: a, a: !secret {cmd: [never]}, b: !secret {env: UNSET}, c: !secret {file: %1$s/far}}
          - {name: b, a: !template t.j2, b: !secret {file: near}}
        """
            .formatted(folder));
    assertThat(pack("{", "os", "{", "id", "=plan9", "", ""))
        .containsOnlyKeys("g.yaml", "os/plan9.yaml", "t.j2", "near");
    assertThat(pack("{", "os", "{", "id", "=../local", "", ""))
        .containsOnlyKeys("g.yaml", "t.j2", "near");
  }

  @Test
  void leavesOutTheSecretsThatAreInTheSameMapOrListButAreNotRead() throws Exception {
    for (String name : List.of("a", "b", "c", "d")) {
      write(name, "text");
    }
    write(
        graphFile,
        """
        graph: g
        vars:
          keys: {plan9: !secret {file: a}, other: !secret {file: b}}
          sites: [{os: plan9, key: !secret {file: c}}, {os: other, key: !secret {file: d}}]
        resources:
          noop:
          - {name: one, a: !text "{{ keys[facts.os.id] }}"}
          - {name: two, a: !var item.key, each: !var sites, when: item.os == facts.os.id}
        """);
    assertThat(pack("{", "os", "{", "id", "=plan9", "", "")).containsOnlyKeys("g.yaml", "a", "c");
  }

  @Test
  void takesTheFilesThatTemplatesAndVariablesReach() throws Exception {
    write("defaults.yml", "part: a.j2");
    write("t.j2", "{% include ['none.j2', part] %}{{ lookup('file', 'key.pub') }}");
    for (String name : List.of("templates/a.j2", "templates/unused.j2", "files/key.pub")) {
      write(name, "text");
    }
    write(graphFile, withValue("!ansible defaults.yml", "!template t.j2"));
    assertThat(pack())
        .containsOnlyKeys("g.yaml", "defaults.yml", "t.j2", "templates/a.j2", "files/key.pub");
  }

  @Test
  void takesTheRolesThatTheHostUsesWithTheirTemplates() throws Exception {
    write("roles/web/role.yaml", "resources: {noop: [{name: a, a: !template t.j2}]}");
    write("roles/web/templates/t.j2", "text");
    write("roles/db/role.yaml", "resources: {}");
    write(graphFile, "graph: g\nuse: [web, {role: db, when: no}]");

    assertThat(pack())
        .containsOnlyKeys("g.yaml", "roles/web/role.yaml", "roles/web/templates/t.j2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "graph: g\nremote: ssh://me:hunter2@a\ncomment: ssh://u:kept@h\n",
        "comment: ssh://u:kept@h\r\nremote:\r\n- 'ssh://me:hunter2@a'\r\n# - ssh://me:hunter2@b\r\ngraph: g\r\n",
        "\uFEFF{\"remote\": [\"ssh://me:hunter2@a\",\"ssh://:hunter2@b:22\"], \"comment\": \"ssh://u:kept@h\", \"graph\": \"g\"}"
      })
  void leavesThePasswordsOfRemoteOutAndAllElseIn(String text) throws Exception {
    write(graphFile, text);
    assertThat(pack().get(graphFile)).isEqualTo(text.replace(":hunter2", "").replace("\uFEFF", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ISO-8859-1", "UTF-16LE", "UTF-32BE"})
  void sendsNoGraphWithAPasswordThatCannotBeDecoded(String encoding) throws Exception {
    String text = "graph: g\ncomment: café\nremote: ssh://me:hunter2@a\n";
    Files.writeString(folder.resolve(graphFile), text, Charset.forName(encoding));
    assertThatThrownBy(this::pack)
        .isInstanceOf(InvalidGraphException.class)
        .hasMessageEndingWith("save the file as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "graph: g\nremote: ssh://me:hunter2@a\nresources: [",
        "graph: g\ncomment: &url ssh://me:hunter2@a\nremote: *url\n",
        "graph: g\nremote: \"ssh://me:hunter2\\x40a\"\n"
      })
  void sendsNothingIfAPasswordCannotBeTakenOut(String text) throws Exception {
    write(graphFile, text);
    assertThatThrownBy(this::pack)
        .isInstanceOf(InvalidGraphException.class)
        .hasMessageNotContaining("hunter2");
  }
}
