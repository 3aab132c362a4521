package dev.tend.resource.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;

/** Makes checks and actions wait where all of them at once would use up the open files. */
final class OpenFilePermits {
  /** Work on one entry holds up to six descriptors, and most of the limit is left to others. */
  private static final int OPEN_FILES_PER_PERMIT = 16;

  private static final int USUAL_LIMIT = 1024;
  private static final String ROW = "Max open files";

  private static final int ALL = Math.max(limit() / OPEN_FILES_PER_PERMIT, 1);
  private static final Semaphore FREE = new Semaphore(ALL, true);

  /** The turns that work on a tree takes. Each covers two drafts. */
  static final int FOR_TREE = Math.min(ALL, 32);

  private OpenFilePermits() {}

  static void acquire(int permits) throws InterruptedException {
    FREE.acquire(permits);
  }

  static void release(int permits) {
    FREE.release(permits);
  }

  private static int limit() {
    try (InputStream in = new FileInputStream("/proc/self/limits")) {
      String table = new String(in.readAllBytes(), ISO_8859_1);
      String row = table.substring(table.indexOf(ROW) + ROW.length()).stripLeading();
      return Integer.parseInt(row, 0, row.indexOf(' '), 10);
    } catch (IOException | NumberFormatException unknown) {
      return USUAL_LIMIT;
    }
  }
}
