package dev.tend.cli.show;

/**
 * One line of output.
 *
 * @param host the remote host that it comes from, or empty
 * @param origin the resource or part of Tend that the text is about, or empty
 */
public record Line(Use use, Console.Tone tone, String host, String origin, String text) {
  /** Where it belongs. */
  public enum Use {
    LOG,
    RESULT,
    SUMMARY
  }
}
