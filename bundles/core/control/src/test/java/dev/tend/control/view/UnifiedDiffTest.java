package dev.tend.control.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Diff;
import java.util.List;
import org.junit.jupiter.api.Test;

class UnifiedDiffTest {
  private static List<String> diff(String found, String wanted) {
    return UnifiedDiff.of(new Diff.Texts(found, wanted));
  }

  @Test
  void showsThreeLinesAroundAnEdit() {
    assertThat(diff("1\n2\n3\n4\n5\n", "1\n2\n3\n4\nfive\n"))
        .containsExactly("@@ -2,4 +2,4 @@", " 2", " 3", " 4", "-5", "+five");
  }

  @Test
  void equalTextsHaveNoHunk() {
    assertThat(diff("", "")).isEmpty();
    assertThat(diff("a\n", "a\n")).isEmpty();
  }

  @Test
  void aNewTextIsAllAdded() {
    assertThat(diff("", "a\n\n")).containsExactly("@@ -0,0 +1,2 @@", "+a", "+");
  }

  @Test
  void lineEndingsCount() {
    assertThat(diff("a\r\n", "a"))
        .containsExactly("@@ -1,1 +1,1 @@", "-a\r", "+a", "\\ No newline at end of file");
  }

  @Test
  void textsWithNothingInCommonAreCutShort() {
    assertThat(diff("a\n".repeat(200_000), "b\n".repeat(200_000)))
        .hasSize(UnifiedDiff.MAX_LINES + 1)
        .startsWith("@@ -1,200000 +1,200000 @@", "-a")
        .endsWith("\\ 399001 more lines are not shown");
  }

  @Test
  void aLongLineIsCutShort() {
    assertThat(diff("", "x".repeat(5000) + "\n").getLast())
        .isEqualTo("+" + "x".repeat(UnifiedDiff.MAX_LINE_LENGTH - 1) + "...");
  }
}
