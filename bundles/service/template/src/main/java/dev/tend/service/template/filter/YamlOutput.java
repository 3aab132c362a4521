package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.SizeLimits;

/** The text of a YAML document that is being written, with its column and its indentation. */
final class YamlOutput {
  private final StringBuilder text = new StringBuilder();
  private final int step;
  private final int width;
  private int indent = -1;
  private int column;
  private boolean afterSpace = true;
  private boolean inIndentation = true;

  YamlOutput(int step, int width) {
    this.step = step;
    this.width = width;
  }

  int step() {
    return step;
  }

  boolean isPastWidth() {
    return column > width;
  }

  /** Whether the line has only spaces so far, or markers such as a list's dash. */
  boolean isInIndentation() {
    return inIndentation;
  }

  /** Does the work one level deeper. At the top, only a block collection starts at the margin. */
  void indented(boolean isBlock, Runnable work) {
    int outer = indent;
    indent = indent < 0 ? (isBlock ? 0 : step) : indent + step;
    work.run();
    indent = outer;
  }

  /** Writes text with no line break, directly after what is there. */
  void write(String more) {
    SizeLimits.append(text, more);
    column += PythonText.length(more);
    afterSpace = false;
    inIndentation = false;
  }

  /** Writes text after a space, unless the line is new or a bracket has just been opened. */
  void writeApart(String more) {
    write(afterSpace ? more : " " + more);
  }

  void openBracket(String bracket) {
    writeApart(bracket);
    afterSpace = true;
  }

  /** Writes a marker after which a nested block may start on the same line. */
  void writeMarker(String marker) {
    writeApart(marker);
    inIndentation = true;
  }

  void writeBreak(char lineBreak) {
    text.append(lineBreak);
    column = 0;
    afterSpace = true;
    inIndentation = true;
  }

  /** Moves to the current indentation, on a new line if this one has gone past it. */
  void startLine() {
    int margin = Math.max(0, indent);
    if (!inIndentation || column > margin || (column == margin && !afterSpace)) {
      writeBreak('\n');
    }
    SizeLimits.append(text, " ".repeat(margin - column));
    column = margin;
    afterSpace = true;
    inIndentation = true;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
