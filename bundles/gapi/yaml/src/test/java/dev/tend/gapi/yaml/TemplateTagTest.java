package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTagTest extends GraphFolderFixture {
  private static final String VARS =
      """
      {port: 8080, mode: 0644, debug: no, quoted: "80", blank: ~, code: "{{ port }} <b>",
       sites: [shop, Blog], db: {host: h, items: 2}}\
      """;

  private String render(String template) throws Exception {
    write("t.j2", template);
    return valueOf(VARS, "!template t.j2").toString();
  }

  private String complaint(String template) throws IOException {
    write("t.j2", template);
    return problems(withValue(VARS, "!template t.j2"));
  }

  @Test
  void unquotedScalarsPrintAsTypedAndCountAsWhatTheySpell() throws Exception {
    assertThat(render("{{ mode }} {{ debug }} {{ not debug }} {{ port + 1 }} {{ db.items + 1 }}"))
        .isEqualTo("0644 no true 8081 3");
    assertThat(render("{{ quoted is string }} {{ blank is none }} {{ sites[-1] }} {{ code }}"))
        .isEqualTo("true true Blog {{ port }} <b>");
  }

  @Test
  void aFileLosesItsByteOrderMarkAndCarriageReturns() throws Exception {
    String template =
        "{# it's a note #}\n{% for s in sites %}\n  {{ s }}\n{% endfor %}\n\n{{ port }}\n";
    assertThat(render((char) 0xFEFF + template.replace("\n", "\r\n")))
        .isEqualTo("  shop\n  Blog\n\n8080\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{ prot }}",
        "{{ prot | length }}",
        "{{ prot == 1 }}",
        "{{ prot is none }}",
        "{{ 'a' ~ prot }}",
        "{{ [prot] }}",
        "{{ sites | join(prot) }}",
        "{{ nope | default(prot) }}",
        "{% if prot %}{% endif %}",
        "{% if debug %}{% elif not prot %}{% endif %}",
        "{% for x in prot %}{% endfor %}",
        "{% set x = prot %}{{ x }}"
      })
  void reportsUndefinedNameWithFileAndLine(String line) throws Exception {
    assertThat(complaint("{% if port %}\n{# note #}\n{% endif %}\n" + line + "\nend\n"))
        .isEqualTo("t.j2:4: \"prot\" is undefined; did you mean \"port\"?");
  }

  @Test
  void reportsInlineTemplateAtItsPlace() throws Exception {
    assertThat(problems(withValue("", "!text |\n      one\n      {{ two }}")))
        .startsWith("g.yaml:5:12: in line 2 of this template: \"two\" is undefined");
  }
}
