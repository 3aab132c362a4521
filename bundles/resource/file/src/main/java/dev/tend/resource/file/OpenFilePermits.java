package dev.tend.resource.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;

/** Limits how many checks and actions run at once, so that they cannot use up the open files. */
final class OpenFilePermits implements AutoCloseable {
  /** Work on one entry holds up to six descriptors, and most of the limit is left to others. */
  private static final int OPEN_FILES_PER_PERMIT = 16;

  private static final int USUAL_LIMIT = 1024;
  private static final String ROW = "Max open files";
  private static final int ALL = Math.max(readLimit() / OPEN_FILES_PER_PERMIT, 1);
  private static final Semaphore FREE = new Semaphore(ALL, true);

  /** The permits that writing a tree needs. Each allows two open drafts. */
  static final int FOR_TREE = Math.min(ALL, 32);

  private final int count;

  private OpenFilePermits(int count) {
    this.count = count;
  }

  static OpenFilePermits acquire(int count) throws InterruptedException {
    FREE.acquire(count);
    return new OpenFilePermits(count);
  }

  @Override
  public void close() {
    FREE.release(count);
  }

  private static int readLimit() {
    try (InputStream in = new FileInputStream("/proc/self/limits")) {
      String table = new String(in.readAllBytes(), ISO_8859_1);
      String row = table.substring(table.indexOf(ROW) + ROW.length()).stripLeading();
      return Integer.parseInt(row, 0, row.indexOf(' '), 10);
    } catch (IOException | NumberFormatException unknown) {
      return USUAL_LIMIT;
    }
  }
}
