package dev.tend.service.remote.protocol;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.util.Arrays;
import java.util.List;

/** One message. */
public record Message(Type sort, List<String> words, Bytes data) {
  /** What a frame says, and with which words. */
  public enum Type {
    /** Either end is still there. */
    HEARTBEAT,
    /** The child's prefix, its working folder, and then its facts. */
    HELLO,
    /** One entry of the next {@link #OFFER}. */
    ITEM,
    /** The items since the last offer are all that the child should have. */
    OFFER,
    /** The content that the child lacks. With none, it has laid the offer out. */
    WANT,
    /** A piece of content, as data. */
    CHUNK,
    /** The chunks since the last blob are the content of this key. */
    BLOB,
    /** Whether to install a service, and then the command line. */
    START,
    /** The child holds its prefix. */
    ATTACHED,
    /** A line's use, tone, origin and text. */
    LINE,
    DOCUMENT,
    /** Whether it has converged, has succeeded and has drifted, and its count of resources. */
    STATUS,
    /** A number, and whether to read the graph again. The answer comes once it has converged. */
    AWAIT_QUIET,
    /** That number, and the nanoseconds for which nothing has happened. */
    QUIET,
    /** One more step towards stopping. */
    STOP_STEP,
    /** The child cannot go on, for this reason. */
    ERROR,
    /** The exit status. A child that has lost its initiator sends none. */
    EXIT
  }

  public static Message of(Type type, Object... words) {
    return of(type, Arrays.stream(words).map(String::valueOf).toList());
  }

  public static Message of(Type type, List<String> words) {
    return new Message(type, words, Bytes.EMPTY);
  }

  public String word(int index) throws Failure {
    if (index >= words.size()) {
      throw MessageChannel.garbled();
    }
    return words.get(index);
  }

  public boolean flag(int index) throws Failure {
    return Boolean.parseBoolean(word(index));
  }

  public long number(int index) throws Failure {
    try {
      return Long.parseLong(word(index));
    } catch (NumberFormatException e) {
      throw MessageChannel.garbled();
    }
  }

  public <E extends Enum<E>> E constant(int index, Class<E> type) throws Failure {
    try {
      return Enum.valueOf(type, word(index));
    } catch (IllegalArgumentException e) {
      throw MessageChannel.garbled();
    }
  }
}
