package dev.tend.service.template.runtime;

/** Keeps a template from filling the memory or the stack. */
public final class SizeLimits {
  private static final int MAX_TEXT_LENGTH = 64 << 20;
  private static final int MAX_LIST_SIZE = 1_000_000;
  private static final int MAX_NESTING = 100;

  private SizeLimits() {}

  public static void append(StringBuilder text, String more) {
    checkTextLength((long) text.length() + more.length());
    text.append(more);
  }

  public static void checkTextLength(long length) {
    if (length > MAX_TEXT_LENGTH) {
      throw new TemplateException("the template makes more than 64 MiB of text");
    }
  }

  public static void checkNesting(int depth) {
    if (depth > MAX_NESTING) {
      throw new TemplateException(
          "brackets or statements are nested more than 100 deep; move a part into a {% set %}");
    }
  }

  public static void checkListSize(long size) {
    if (size > MAX_LIST_SIZE) {
      throw new TemplateException("the template makes a list of more than 1,000,000 items");
    }
  }
}
