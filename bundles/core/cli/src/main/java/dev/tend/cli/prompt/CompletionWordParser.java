package dev.tend.cli.prompt;

import org.jline.reader.impl.DefaultParser;

/** Finds the word to complete. It ends at a space, except within the brackets of a resource. */
final class CompletionWordParser extends DefaultParser {
  CompletionWordParser() {
    // Candidates come with the quotes that they need.
    setQuoteChars(new char[0]);
    setEscapeChars(new char[0]);
  }

  @Override
  public boolean isDelimiterChar(CharSequence line, int position) {
    if (!Character.isWhitespace(line.charAt(position))) {
      return false;
    }
    int depth = 0;
    for (int i = 0; i < position; i++) {
      depth += line.charAt(i) == '[' ? 1 : line.charAt(i) == ']' ? -1 : 0;
    }
    return depth <= 0;
  }
}
