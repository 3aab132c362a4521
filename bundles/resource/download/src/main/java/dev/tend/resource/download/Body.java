package dev.tend.resource.download;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A response, one piece at a time. The client's own timeout ends with the headers. */
final class Body extends InputStream implements Flow.Subscriber<List<ByteBuffer>> {
  private sealed interface News {}

  private record Start(Flow.Subscription subscription) implements News {}

  private record Piece(List<ByteBuffer> buffers) implements News {}

  private record End(@Nullable Throwable fault) implements News {}

  private final BlockingQueue<News> news = new LinkedBlockingQueue<>();
  private final Deque<ByteBuffer> ready = new ArrayDeque<>();
  private final int timeout;
  private Flow.@Nullable Subscription subscription;
  private boolean ended;

  Body(int timeout) {
    this.timeout = timeout;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    while (ready.isEmpty()) {
      if (ended) {
        return -1;
      }
      receive();
    }
    ByteBuffer first = ready.getFirst();
    int count = Math.min(length, first.remaining());
    first.get(buffer, offset, count);
    if (!first.hasRemaining()) {
      ready.removeFirst();
    }
    return count;
  }

  private void receive() throws IOException {
    try {
      switch (news.poll(timeout, TimeUnit.SECONDS)) {
        case null -> throw new HttpTimeoutException("stalled");
        case Start start -> subscription = start.subscription();
        case Piece piece ->
            piece.buffers().stream().filter(ByteBuffer::hasRemaining).forEach(ready::add);
        case End end when end.fault() != null -> throw new IOException("the answer broke off");
        case End _ -> ended = true;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
    if (subscription != null && !ended) {
      subscription.request(1);
    }
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    news.add(new Start(subscription));
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    news.add(new Piece(buffers));
  }

  @Override
  public void onError(Throwable fault) {
    news.add(new End(fault));
  }

  @Override
  public void onComplete() {
    news.add(new End(null));
  }
}
