package dev.tend.control.output;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PlainTextTest {
  @Test
  void controlCharactersOtherThanTabAreSpelledOut() {
    assertThat(PlainText.escape("é\ta\nb\u001b[2J\u009b")).isEqualTo("é\ta\\nb\\x1b[2J\\x9b");
  }

  @Test
  void aLongTextWrapsAtOneHundredColumns() {
    assertThat(PlainText.wrap("head: ", 2, "x".repeat(90) + " abc def"))
        .isEqualTo("head: " + "x".repeat(90) + " abc\n  def\n");
  }
}
