package dev.tend.service.remote.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Frames over a pair of streams. A thread of its own writes them, since a write to a dead link can
 * block for hours.
 */
public final class MessageChannel implements AutoCloseable {
  private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(3);
  private static final int LARGEST = 128 << 20;
  private static final int MOST_WORDS = 1 << 20;
  private static final int BACKLOG = 256;

  private final DataInputStream in;
  private final DataOutputStream out;
  private final Deque<Message> unsent = new ArrayDeque<>();
  private final Thread writer =
      Thread.ofPlatform().daemon().name("tend-wire").unstarted(this::write);
  private boolean closed;

  private MessageChannel(InputStream in, OutputStream out) {
    this.in = new DataInputStream(new BufferedInputStream(in));
    this.out = new DataOutputStream(new BufferedOutputStream(out));
  }

  public static MessageChannel over(InputStream in, OutputStream out) {
    MessageChannel channel = new MessageChannel(in, out);
    channel.writer.start();
    return channel;
  }

  static Failure garbled() {
    return new Failure("something else than Tend wrote to the connection");
  }

  /** For one thread. */
  @SuppressWarnings("EnumOrdinal") // Both ends are one build.
  public Message receive() throws IOException {
    int sort = in.readUnsignedByte();
    int count = in.readInt();
    if (sort >= Message.Type.values().length || count < 0 || count > MOST_WORDS) {
      throw garbled();
    }
    List<String> words = new ArrayList<>();
    int room = LARGEST;
    for (int i = 0; i < count; i++) {
      byte[] word = field(room);
      room -= word.length;
      words.add(new String(word, UTF_8));
    }
    return new Message(Message.Type.values()[sort], words, Bytes.copyOf(field(room)));
  }

  private byte[] field(int room) throws IOException {
    int size = in.readInt();
    if (size < 0 || size > room) {
      throw garbled();
    }
    byte[] bytes = in.readNBytes(size);
    if (bytes.length < size) {
      throw new EOFException();
    }
    return bytes;
  }

  /**
   * Waits while much is unsent, unless interrupted. Once the wire is closed, frames are dropped.
   */
  public synchronized void send(Message message) {
    try {
      while (unsent.size() >= BACKLOG && !closed) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    sendAtOnce(message);
  }

  /** Never waits. */
  public synchronized void sendAtOnce(Message message) {
    if (!closed) {
      unsent.add(message);
      notifyAll();
    }
  }

  public synchronized boolean isClosed() {
    return closed;
  }

  private synchronized @Nullable Message next() throws InterruptedException {
    long beat = System.nanoTime() + HEARTBEAT_INTERVAL.toNanos();
    while (unsent.isEmpty() && !closed && beat - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, beat - System.nanoTime());
    }
    notifyAll();
    return unsent.isEmpty() && !closed ? Message.of(Message.Type.HEARTBEAT) : unsent.poll();
  }

  @SuppressWarnings("EnumOrdinal") // Both ends are one build.
  private void write() {
    try (out) {
      for (Message message = next(); message != null; message = next()) {
        out.writeByte(message.sort().ordinal());
        out.writeInt(message.words().size());
        for (String word : message.words()) {
          writeField(word.getBytes(UTF_8));
        }
        writeField(message.data().toArray());
        out.flush();
      }
    } catch (IOException | InterruptedException _) {
      // The reader finds out too.
    } finally {
      close();
    }
  }

  private void writeField(byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  /** Takes no more frames. Those that it has are still written, and then the stream is closed. */
  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  public void awaitWritten(Duration longest) throws InterruptedException {
    var _ = writer.join(longest);
  }
}
