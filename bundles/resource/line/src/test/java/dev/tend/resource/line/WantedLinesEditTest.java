package dev.tend.resource.line;

import static dev.tend.kit.Presence.ABSENT;
import static dev.tend.kit.Presence.EXISTS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.kit.Presence;
import dev.tend.kit.edit.TextEdit;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WantedLinesEditTest {
  private static WantedLinesEdit edit(Presence state, String content, String match) {
    return new WantedLinesEdit(
        new LineSpec(Path.of("/f"), state, content, false, Optional.of(match)),
        LinesFingerprint.NONE);
  }

  private static Bytes bytes(String text) {
    return Bytes.copyOf(text.getBytes(ISO_8859_1));
  }

  private static String text(TextEdit.Result result) {
    return new String(result.text().toArray(), ISO_8859_1);
  }

  @Test
  void keepsAByteOrderMarkLineEndingsAndBytesThatAreNotUtf8() throws Failure {
    Bytes saved = bytes("\u00ef\u00bb\u00bfa=1\r\ncaf\u00e9\nopen");
    assertThat(text(edit(EXISTS, "a=2", "^a=").apply(saved)))
        .isEqualTo("\u00ef\u00bb\u00bfa=2\r\ncaf\u00e9\nopen");
    assertThat(text(edit(EXISTS, "b", "").apply(saved))).endsWith("caf\u00e9\nopen\r\nb\r\n");
    assertThat(edit(EXISTS, "open", "").apply(saved).diffs()).isEmpty();
  }

  @Test
  void severalLinesCountOnlyWhenTheyFollowOneAnother() throws Failure {
    assertThat(text(edit(EXISTS, "a\nb\n", "").apply(bytes("b\na\n")))).isEqualTo("b\na\na\nb\n");
    assertThat(text(edit(ABSENT, "a\nb", "").apply(bytes("b\na\na\nb\nb\n")))).isEqualTo("b\n");
  }

  @Test
  void posixClassesMeanWhatTheyDoInGrep() throws Failure {
    Bytes text = bytes("keep\n \tdebug on\n:debug\nx]9\n");
    assertThat(text(edit(ABSENT, "", "^[[:space:]]*debug").apply(text)))
        .isEqualTo("keep\n:debug\nx]9\n");
    assertThat(text(edit(ABSENT, "", "^[^[:space:]:]+[][:digit:]]$").apply(text)))
        .isEqualTo("keep\n \tdebug on\n:debug\n");
    assertThat(edit(ABSENT, "", "\\Q[[:space:]]\\E").apply(text).diffs()).isEmpty();
    assertThatThrownBy(() -> edit(ABSENT, "", "^[:space:]")).hasMessageContaining("[[:space:]]");
    assertThatThrownBy(() -> edit(ABSENT, "", "[[:spce:]]")).hasMessageContaining("[[:space:]]");
  }

  @Test
  void refusesToChooseAmongSeveralMatches() {
    assertThatThrownBy(() -> edit(EXISTS, "a=3", "^a=").apply(bytes("a=1\nb\na=2\n")))
        .hasMessageContaining("2 lines of /f, first 1 and 3");
  }

  @Test
  void anUndoPutsRemovedLinesBackBesideTheirNeighboursAndKeepsLaterEdits() throws Failure {
    Bytes earlier = bytes("a\nx1\nb\nx2\u00e9\nc\n");
    assertThat(text(edit(ABSENT, "", "^x").revert(bytes("new\na\nb\nc\n"), earlier).orElseThrow()))
        .isEqualTo("new\na\nx1\nb\nx2\u00e9\nc\n");
  }
}
