package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.RenderState;

/** Text whose every access counts towards a template's limit on steps. */
final class MeteredText implements CharSequence {
  private final String text;
  private final RenderState state;
  private final int accessesPerStep;
  private int accesses;

  MeteredText(String text, RenderState state, int accessesPerStep) {
    this.text = text;
    this.state = state;
    this.accessesPerStep = accessesPerStep;
  }

  private void count() {
    if (++accesses == accessesPerStep) {
      accesses = 0;
      state.countSteps(1);
    }
  }

  @Override
  public int length() {
    count();
    return text.length();
  }

  @Override
  public char charAt(int index) {
    count();
    return text.charAt(index);
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
