package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a template finds the files that it includes. */
class TemplateFilesTest extends GraphFolderFixture {
  private final List<Path> declared = new ArrayList<>();

  @Override
  public void declareInput(Path path) {
    declared.add(path);
  }

  @BeforeEach
  void writeGraphInAFolderOfItsOwn() throws IOException {
    graphFile = "site/g.yaml";
    write(graphFile, withValue("{}", "!template web/t.j2"));
    write("outside.txt", "private");
  }

  private String render(String template) throws Exception {
    write("site/web/t.j2", template);
    return field(load(), 0, "value").toString();
  }

  @Test
  void looksBesideTheTemplateAndThenInTheGraphsFolder() throws Exception {
    write("site/a.j2", "graph");
    assertThat(render("{% include 'a.j2' %}")).isEqualTo("graph");
    write("site/templates/a.j2", "templates");
    assertThat(render("{% include 'a.j2' %}")).isEqualTo("templates");
    write("site/web/a.j2", (char) 0xFEFF + "be\r\nside\r\n");
    assertThat(render("{% include 'a.j2' %} {% include '../a.j2' %}")).isEqualTo("be\nside graph");
  }

  @Test
  void looksUpAFileInFiles() throws Exception {
    write("site/files/key.pub", "ssh-ed25519 {{ AAAA }}\n");
    assertThat(render("{{ lookup('file', 'key.pub') }}")).isEqualTo("ssh-ed25519 {{ AAAA }}");
  }

  @Test
  void aFileThatIsMissingIsAnInputToo() throws Exception {
    assertThat(render("a{% include 'later.j2' ignore missing %}")).isEqualTo("a");
    assertThat(declared).contains(folder.resolve("site/web/later.j2"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{% include '../../outside.txt' %}",
        "{% include '../outside.txt' ignore missing %}",
        "{% include 'link.txt' %}",
        "{{ lookup('file', 'FOLDER/outside.txt') }}"
      })
  void aNameCannotLeadOutOfTheGraphsFolder(String template) throws Exception {
    Files.createSymbolicLink(folder.resolve("site/link.txt"), folder.resolve("outside.txt"));
    write("site/web/t.j2", template.replace("FOLDER", folder.toString()));
    assertThat(problems()).startsWith("site/web/t.j2:1: this file's name leads out of the graph's");
  }

  @Test
  void anErrorNamesTheIncludedFileAndWhoIncludedIt() throws Exception {
    write("site/web/a.j2", "\n{% if %}");
    write("site/web/t.j2", "\n\n{% include 'a.j2' %}");
    assertThat(problems())
        .startsWith("site/web/a.j2:2: ")
        .endsWith("(included from site/web/t.j2:3)");
  }
}
