package dev.tend.resource.augeas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import org.junit.jupiter.api.Test;

class NormalizedTextTest {
  @Test
  void aLensSeesPlainLinesAndTheFileKeepsItsForm() {
    NormalizedText normalized = NormalizedText.of(Bytes.utf8("\ufeffa 1\r\nb 2"));

    assertThat(normalized.text()).isEqualTo("a 1\nb 2\n");
    assertThat(normalized.restore("a 3\nb 2\n").lossyText()).isEqualTo("\ufeffa 3\r\nb 2");
  }

  @Test
  void aNewLastLineGetsItsEnding() {
    assertThat(NormalizedText.of(Bytes.utf8("a")).restore("a\nb\n").lossyText())
        .isEqualTo("a\nb\n");
  }

  @Test
  void mixedEndingsAndBytesThatAreNotUtf8StayAsTheyAre() {
    Bytes text = Bytes.copyOf(new byte[] {'a', '\r', '\n', (byte) 0xe9, '\n'});
    NormalizedText normalized = NormalizedText.of(text);

    assertThat(normalized.restore(normalized.text())).isEqualTo(text);
  }
}
