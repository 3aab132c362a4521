package dev.tend.control.output;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * Writes output on a thread of its own, because a write blocks for as long as nobody reads the pipe
 * or the terminal. Results are always kept. Log lines past a backlog are dropped and counted.
 */
final class OutputQueue {
  static final int BACKLOG_BYTES = 4 << 20;

  /** How long a reader may take nothing before {@link #flush} counts it as stalled. */
  private static final Duration STALL = Duration.ofSeconds(2);

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Chunk(byte[] bytes, boolean isResult) {}

  private final Consumer<byte[]> results;
  private final Consumer<byte[]> log;
  private final LongFunction<byte[]> droppedLinesNotice;

  /** The first chunk stays here while it is being written. */
  private final Deque<Chunk> chunks = new ArrayDeque<>();

  private long logBytes;
  private int unwrittenResults;
  private long written;
  private long dropped;
  private long droppedSinceNotice;

  /** The notice is given the number of lines that were dropped, and is logged in their place. */
  OutputQueue(
      Consumer<byte[]> results, Consumer<byte[]> log, LongFunction<byte[]> droppedLinesNotice) {
    this.results = results;
    this.log = log;
    this.droppedLinesNotice = droppedLinesNotice;
    Thread.ofPlatform().daemon().name("tend-output").start(this::writeAll);
  }

  synchronized void result(byte[] bytes) {
    unwrittenResults++;
    add(new Chunk(bytes, true));
  }

  synchronized void log(byte[] bytes) {
    if (droppedSinceNotice == 0 && logBytes < BACKLOG_BYTES) {
      addToLog(bytes);
    } else {
      dropped++;
      droppedSinceNotice++;
    }
  }

  private void addToLog(byte[] bytes) {
    logBytes += bytes.length;
    add(new Chunk(bytes, false));
  }

  private void add(Chunk chunk) {
    chunks.add(chunk);
    if (chunks.size() == 1) {
      notifyAll();
    }
  }

  synchronized long droppedLines() {
    return dropped;
  }

  /**
   * Waits until all is written, and tells whether the results were.
   *
   * @param stopping whether to give up on a stalled reader, although results are unwritten
   * @param keepsLog whether to wait for a stalled reader although only the log is unwritten
   */
  synchronized boolean flush(BooleanSupplier stopping, boolean keepsLog)
      throws InterruptedException {
    while (!chunks.isEmpty()) {
      long before = written;
      wait(STALL.toMillis());
      boolean expendable = unwrittenResults == 0 && !keepsLog;
      if (written == before && (expendable || stopping.getAsBoolean())) {
        break;
      }
    }
    return unwrittenResults == 0;
  }

  private void writeAll() {
    try {
      while (true) {
        Chunk chunk = next();
        (chunk.isResult() ? results : log).accept(chunk.bytes());
        finish(chunk);
      }
    } catch (InterruptedException _) {
      // Nothing interrupts it, and it ends with the process.
    }
  }

  private synchronized Chunk next() throws InterruptedException {
    while (chunks.isEmpty()) {
      wait();
    }
    return chunks.getFirst();
  }

  private synchronized void finish(Chunk chunk) {
    chunks.removeFirst();
    written++;
    if (chunk.isResult()) {
      unwrittenResults--;
    } else {
      logBytes -= chunk.bytes().length;
    }
    if (droppedSinceNotice > 0 && logBytes <= BACKLOG_BYTES / 2) {
      addToLog(droppedLinesNotice.apply(droppedSinceNotice));
      droppedSinceNotice = 0;
    }
    if (chunks.isEmpty()) {
      notifyAll();
    }
  }
}
