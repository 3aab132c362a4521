package dev.tend.service.remote.protocol;

import dev.tend.control.frame.FrameStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Carries messages over a pair of streams, with heartbeats in between. A thread of its own writes
 * them, since a write to a dead connection can block for hours.
 */
public final class MessageChannel implements AutoCloseable {
  private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(3);
  private static final int MAX_PAYLOAD = 128 << 20;
  private static final int BACKLOG = 256;

  private final FrameStream<Message.Type> frames;
  private final SilenceCounter silence;
  private final OutputStream out;
  private final Deque<Message> unsent = new ArrayDeque<>();
  private final Thread writer;
  private boolean closed;

  public MessageChannel(InputStream in, OutputStream out) {
    this.out = out;
    silence = new SilenceCounter(in);
    frames =
        new FrameStream<>(
            new BufferedInputStream(silence),
            out,
            Message.Type.values(),
            MAX_PAYLOAD,
            Message.GARBLED);
    writer = Thread.ofPlatform().daemon().name("tend-messages").start(this::write);
  }

  /** Only one thread may call it. */
  public Message receive() throws IOException {
    return Message.decode(frames.read());
  }

  /**
   * Call it once a second. It gives the seconds for which not even a heartbeat has come. It counts
   * calls and reads no clock, so a process that was itself suspended does not blame the other end.
   */
  public int countSilentSecond() {
    return silence.tick();
  }

  /** Waits while the backlog is full, unless interrupted. A closed channel drops the message. */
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

  /** Like {@link #send}, but never waits. */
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

  private void write() {
    try (out) {
      for (Message message = next(); message != null; message = next()) {
        frames.write(message.type(), message.encode());
      }
    } catch (IOException | InterruptedException _) {
      // The reading thread sees the end of the connection too, and reports it.
    } finally {
      close();
    }
  }

  /** Accepts no more messages. The backlog is still written, and then the stream is closed. */
  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  public void awaitWritten(Duration longest) throws InterruptedException {
    var _ = writer.join(longest);
  }
}
