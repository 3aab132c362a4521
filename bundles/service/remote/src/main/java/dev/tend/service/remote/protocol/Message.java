package dev.tend.service.remote.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.control.frame.Frame;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One message between an initiator and a child. A chunk has only data, and the rest only words. */
public record Message(Type type, List<String> words, Bytes data) {
  static final String GARBLED = "something else than Tend wrote to the connection";

  /** Ends each word in a frame. UTF-8 never has this byte. */
  private static final byte END_OF_WORD = (byte) 0xFF;

  /** What a message says, and with which words. */
  public enum Type implements Frame.Type {
    /** Either end sends it when it has had nothing else to send for a while. */
    HEARTBEAT,
    /** The child's first message: its prefix, its working folder, and then its facts. */
    HELLO,
    /** One entry of the next {@link #OFFER}. */
    ITEM,
    /** The items since the last offer are all that the child should have. */
    OFFER,
    /** The keys of the content that the child lacks. With none, the offered files are in place. */
    WANT,
    /** A piece of a file's content. */
    CHUNK,
    /** The chunks since the last blob are the content of this key. */
    BLOB,
    /** The graph has encrypted secrets, so the child is to make a key, unless it has one. */
    WANT_KEY,
    /** The answer: the public key of the child's prefix. */
    KEY,
    /** Whether to install a service, and then the child's command line. */
    START,
    /** The child has locked its prefix. */
    ATTACHED,
    /** A line of the child's output: its channel, severity, origin and text. */
    LINE,
    /** What the child prints for {@code --json}. */
    DOCUMENT,
    /** Whether the child has converged, has succeeded and has drifted, and its summary. */
    STATUS,
    /** A number, and whether to reload the graph first. The child answers once it has converged. */
    AWAIT_QUIET,
    /** The answer: that number, and the nanoseconds for which nothing has happened. */
    QUIET,
    /** The child is to take the next step of stopping, as if it were interrupted. */
    STOP_STEP,
    /** The child cannot go on, for this reason. */
    ERROR,
    /** The exit status. A child that has lost its initiator sends none. */
    EXIT;

    @Override
    @SuppressWarnings("EnumOrdinal") // Both ends are the same build.
    public int code() {
      return ordinal();
    }
  }

  public static Message of(Type type, Object... words) {
    return of(type, Arrays.stream(words).map(String::valueOf).toList());
  }

  public static Message of(Type type, List<String> words) {
    return new Message(type, words, Bytes.EMPTY);
  }

  static Message decode(Frame<Type> frame) {
    byte[] payload = frame.payload();
    if (frame.type() == Type.CHUNK) {
      return new Message(Type.CHUNK, List.of(), Bytes.copyOf(payload));
    }
    List<String> words = new ArrayList<>();
    for (int start = 0, at = 0; at < payload.length; at++) {
      if (payload[at] == END_OF_WORD) {
        words.add(new String(payload, start, at - start, UTF_8));
        start = at + 1;
      }
    }
    return of(frame.type(), words);
  }

  byte[] encode() {
    ByteArrayOutputStream payload = new ByteArrayOutputStream();
    for (String word : words) {
      payload.writeBytes(word.getBytes(UTF_8));
      payload.write(END_OF_WORD);
    }
    return type == Type.CHUNK ? data.toArray() : payload.toByteArray();
  }

  public String word(int index) throws Failure {
    if (index >= words.size()) {
      throw new Failure(GARBLED);
    }
    return words.get(index);
  }

  public List<String> wordsFrom(int index) {
    return words.subList(index, words.size());
  }

  public boolean flag(int index) throws Failure {
    return Boolean.parseBoolean(word(index));
  }

  public long number(int index) throws Failure {
    try {
      return Long.parseLong(word(index));
    } catch (NumberFormatException e) {
      throw new Failure(GARBLED);
    }
  }

  public <E extends Enum<E>> E constant(int index, Class<E> type) throws Failure {
    try {
      return Enum.valueOf(type, word(index));
    } catch (IllegalArgumentException e) {
      throw new Failure(GARBLED);
    }
  }
}
