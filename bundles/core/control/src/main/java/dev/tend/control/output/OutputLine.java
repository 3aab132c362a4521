package dev.tend.control.output;

/**
 * One line of output.
 *
 * @param host the remote host that it comes from, or empty
 * @param origin the resource or part of Tend that the text is about, or empty
 */
public record OutputLine(
    Channel channel, Console.Severity severity, String host, String origin, String text) {
  /**
   * A result goes to standard output, and the log to standard error. A summary is a remote host's
   * last line.
   */
  public enum Channel {
    LOG,
    RESULT,
    SUMMARY
  }
}
