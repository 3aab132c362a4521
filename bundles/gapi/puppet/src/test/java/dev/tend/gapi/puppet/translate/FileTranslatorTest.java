package dev.tend.gapi.puppet.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.graph.InvalidGraphException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FileTranslatorTest extends TranslatorTestBase {
  private static String file(String parameters) {
    return resource("File", "/x", parameters);
  }

  @Test
  void onlyFixedContentThatNoCommandJudgesIsIndependent() throws Exception {
    write("shop/files/f", "x");
    assertThat(translateNatively(file("'content':'x'")).independent()).isTrue();
    assertThat(translateNatively(file("'source':'puppet:///modules/shop/f'")).independent())
        .isTrue();
    assertThat(translateNatively(file("'source':'puppet:///modules/shop/served'")).independent())
        .isTrue();
    for (String other :
        List.of(
            "'content':'x','validate_cmd':'/bin/true'",
            "'source':'$DIR/shop/files/f'",
            "'ensure':'directory'",
            "'ensure':'absent'",
            "'target':'/y'")) {
      assertThat(translateNatively(file(other)).independent()).as(other).isFalse();
    }
  }

  @Test
  void whatPuppetRefusesIsRefused() {
    assertThatThrownBy(() -> translate(resource("File", "x", "")))
        .hasMessageContaining("File[x]: \"x\" is not an absolute path");
    Map.of(
            "'mode':420", "in quotes",
            "'mode':'0999'", "not a mode",
            "'content':'x','ensure':'/y'", "exclude each other",
            "'recurse':'remote'", "needs a source")
        .forEach((parameters, cause) ->
            assertThatThrownBy(() -> translate(file(parameters)))
                .isInstanceOf(InvalidGraphException.class)
                .hasMessageContaining(cause));
  }

  @Test
  void whatHasNoExactTranslationIsHandedOverWithItsReason() throws Exception {
    Map<String, String> causes =
        Map.of(
            "'backup':'.bak'", "backup => .bak",
            "'links':'follow'", "links => follow",
            "'content':'x','checksum':'md5lite'", "checksum => md5lite",
            "'content':'{md5}abc'", "filebucket",
            "'ensure':'directory','recurse':true,'ignore':'.git'", "attribute ignore",
            "'ensure':'present','target':'/y'", "ensure => present",
            "'mode':'u=rwX'", "differently from chmod",
            "'target':'/y','owner':'bin'", "owner's group",
            "'source':'puppet:///modules/shop/none'", "does not exist",
            "'source':'https://u:hunter2@example.invalid/'", "neither in a module");
    for (Map.Entry<String, String> one : causes.entrySet()) {
      assertThat(reason(file(one.getKey()))).contains(one.getValue()).doesNotContain("hunter2");
    }
    assertThat(reason(file("'ensure':'absent','force':true"), resource("File", "/x/y", "")))
        .contains("other resources' files");
  }

  @Test
  void aSymbolicModeIgnoresTheUmaskAndKeepsSetIdBits() throws Exception {
    assertThat(fields(file("'mode':'+w,g=r'"))).containsEntry("mode", "a+w,g-rwx+r");
  }

  @Test
  void aValidatorKeepsItsOwnPercentSigns() throws Exception {
    assertThat(fields(file("'content':'','validate_cmd':'/c 5% @','validate_replacement':'@'")))
        .containsEntry("validate", "/c 5%% %");
  }

  @Test
  void aSourceThatTheCatalogMakesHasTheTypeDeclaredForIt() throws Exception {
    String copy = file("'source':['/made','/other'],'recurse':true");
    assertThat(translateNatively(copy, resource("File", "/made", "'content':''")).main().name())
        .isEqualTo("/x");
    assertThat(
            translateNatively(copy, resource("File", "/made", "'ensure':'directory'"))
                .main()
                .name())
        .isEqualTo("/x/");
    assertThat(reason(copy, resource("File", "/made", "'target':'/y'"))).contains("may decide");
  }

  @Test
  void aMissingSourceIsPassedOverOnlyIfNothingCouldMakeIt() throws Exception {
    Path second = write("second", "x");
    String copy = file("'source':['$DIR/first','file://$DIR/second']");
    assertThat(fields(copy)).containsEntry("source", second.toString());
    assertThat(reason(copy, resource("Exec", "/bin/true", ""))).contains("may decide", "/first");
  }
}
