package dev.tend.gapi.puppet.translate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.Value;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ConcatTranslatorTest extends TranslatorTestBase {
  private static String concat(String parameters) {
    return resource("Concat_file", "/x", parameters);
  }

  private static String fragment(String name, String parameters) {
    return resource("Concat_fragment", name, "'target':'/x'," + parameters);
  }

  private static String named(String name, String order) {
    return fragment(name, "'content':'%s ','order':'%s'".formatted(name, order));
  }

  private Value content(String... resources) throws Exception {
    return (Value) fields(resources).get("content");
  }

  private String text(String... resources) throws Exception {
    return ((Value.Text) content(resources)).text();
  }

  @Test
  void aNumericOrderComparesNamesAsNumbersToo() throws Exception {
    assertThat(
            text(concat(""), named("10", "1"), named("9", "01"), named("a", "10"), named("b", "2")))
        .isEqualTo("9 10 b a ");
  }

  @Test
  void anAlphaOrderComparesBytes() throws Exception {
    assertThat(
            text(
                concat("'order':'alpha'"),
                named("😀", "1"),
                named("ﬁ", "1"),
                named("a", "2"),
                named("b", "10")))
        .isEqualTo("ﬁ 😀 b a ");
  }

  @Test
  void numbersAmongWordsAndOtherFormatsAreLeftToPuppet() throws Exception {
    assertThat(reason(concat(""), named("a", "1"), named("b", "last"))).contains("cannot rank");
    assertThat(reason(concat("'format':'yaml'"))).contains("format => yaml");
  }

  @Test
  void aFragmentThatMatchesInSeveralWaysCountsOnce() throws Exception {
    assertThat(text(concat("'tag':'t'"), fragment("a", "'tag':'t','content':'a'"))).isEqualTo("a");
  }

  @Test
  void oneSecretOrBinaryFragmentMakesTheWholeSo() throws Exception {
    Value whole =
        content(
            concat(""),
            fragment("a", "'content':{'__ptype':'Sensitive','__pvalue':'a'}"),
            fragment("b", "'content':{'__ptype':'Binary','__pvalue':'/w=='}"));
    assertThat(whole)
        .isInstanceOfSatisfying(
            Value.Binary.class,
            binary -> {
              assertThat(binary.secret()).isTrue();
              assertThat(binary.bytes().toArray()).containsExactly('a', -1);
            });
  }

  @Test
  void aLocalSourceIsReadOnlyIfNoResourceMayWriteIt() throws Exception {
    write("real/part", "local");
    Files.createSymbolicLink(folder.resolve("alias"), folder.resolve("real"));
    String part = fragment("a", "'source':'$DIR/alias/part'");
    assertThat(text(concat(""), part, resource("File", "$DIR/real", "'ensure':'directory'")))
        .isEqualTo("local");
    for (String writer :
        List.of(
            resource("File", "$DIR/real/part", "'content':''"),
            resource("File", "$DIR/real", "'ensure':'directory','recurse':true,'source':'/y'"),
            resource("Package", "any", ""))) {
      assertThat(reason(concat(""), part, writer)).contains("Concat_fragment[a]", "may write");
    }
  }

  @Test
  void onlyTheModulesDefaultBackupIsNative() throws Exception {
    assertThat(translateNatively(concat("'backup':'puppet'")).independent()).isTrue();
    assertThat(reason(concat("'backup':'puppet'"), resource("Filebucket", "puppet", "")))
        .contains("backup => puppet");
  }

  @Test
  void onlyASensitiveFragmentIsASecretPartOfText() throws Exception {
    Value.Text whole =
        (Value.Text)
            content(
                concat(""),
                fragment("a", "'content':'é='"),
                fragment("b", "'content':{'__ptype':'Sensitive','__pvalue':'pw'}"),
                fragment("c", "'content':';'"));
    assertThat(whole.secretParts()).containsExactly(new SecretPart(2, 4, Optional.empty()));
  }
}
