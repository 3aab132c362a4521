package dev.tend.control.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

/** One message. On the wire it is its sort's letter, a 32-bit length, and that many bytes. */
public final class Frame {
  /** What a frame says. Each request is answered by any number of OUT and ERR, then one END. */
  public enum Sort {
    /** Names the client's working folder. It gets no answer. */
    FOLDER('F'),
    /** Asks for the status as {@code text} or {@code json}. It ends with 0 if Tend is healthy. */
    STATUS('S'),
    /** The same, once what is on disk now has converged. */
    WAIT('W'),
    /** Runs a line in the shell. */
    RUN('R'),
    /** Asks for the words that may follow this beginning of a line, one on each line. */
    COMPLETE('C'),
    /** Adds an argument for the next WORLD. It gets no answer. */
    ARGUMENT('A'),
    /** Names what to do with the World's strings, as {@code tend world} does. */
    WORLD('D'),
    OUT('o'),
    ERR('e'),
    /** Holds the exit status, as one byte. */
    END('x');

    final byte letter;

    Sort(char letter) {
      this.letter = (byte) letter;
    }
  }

  /** The most bytes that a frame holds. */
  public static final int LARGEST = 1 << 20;

  final Sort sort;
  final byte[] bytes;

  Frame(Sort sort, byte[] bytes) {
    this.sort = sort;
    this.bytes = bytes;
  }

  static Frame of(Sort sort, String text) {
    return new Frame(sort, text.getBytes(UTF_8));
  }

  static Frame end(int status) {
    return new Frame(Sort.END, new byte[] {(byte) status});
  }

  String text() {
    return new String(bytes, UTF_8);
  }
}
