package dev.tend.control.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class OutputQueueTest {
  private static final byte[] QUARTER = "x".repeat(OutputQueue.BACKLOG_BYTES / 4).getBytes(UTF_8);

  private final CompletableFuture<Void> reader = new CompletableFuture<>();
  private final List<String> read = new CopyOnWriteArrayList<>();
  private final OutputQueue queue =
      new OutputQueue(this::read, this::read, count -> (count + " dropped").getBytes(UTF_8));

  private void read(byte[] bytes) {
    reader.join();
    read.add(bytes.length == QUARTER.length ? "long" : new String(bytes, UTF_8));
  }

  @Test
  void logLinesPastTheBacklogAreCountedAndResultsAreKept() throws InterruptedException {
    for (int i = 0; i < 7; i++) {
      queue.log(QUARTER);
    }
    queue.result("result".getBytes(UTF_8));
    assertThat(queue.droppedLines()).isEqualTo(3);

    reader.complete(null);
    assertThat(queue.flush(() -> false, true)).isTrue();
    queue.log("later".getBytes(UTF_8));
    assertThat(queue.flush(() -> false, true)).isTrue();

    assertThat(read)
        .containsExactly("long", "long", "long", "long", "result", "3 dropped", "later");
  }

  @Test
  void aSignalEndsTheWaitForAReaderOfResults() throws InterruptedException {
    queue.result("result".getBytes(UTF_8));

    assertThat(queue.flush(() -> true, true)).isFalse();
  }
}
