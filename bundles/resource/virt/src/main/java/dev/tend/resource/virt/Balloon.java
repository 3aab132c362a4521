package dev.tend.resource.virt;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import java.time.Duration;

/**
 * Changes the memory of a running guest. That is only a request, which a guest may follow slowly or
 * never. One that is still open is noted in the running domain, so that it is not made again.
 */
final class Balloon {
  private static final String NOTE = "urn:tend:virt:balloon";
  private static final Duration GLANCE = Duration.ofMillis(200);
  private static final int GLANCES = 10;

  private Balloon() {}

  static void resize(Domain domain, long from, long to, Log log)
      throws Failure, InterruptedException {
    domain.askForMemory(to);
    for (int i = 0; i < GLANCES; i++) {
      if (domain.find().flatMap(Guest::live).map(live -> live.memory() == to).orElse(true)) {
        return;
      }
      Thread.sleep(GLANCE);
    }
    domain.note(NOTE, Tag.parse("<asked/>").set("from", from).set("to", to).xml());
    log.warn(lag(to));
  }

  /** Whether the guest has been asked for this size, and is somewhere on its way there. */
  static boolean isUnderWay(Definition live, long to) {
    return live.root()
        .child("metadata")
        .findIn(NOTE)
        .filter(note -> note.get("to").equals(String.valueOf(to)))
        .filter(note -> note.get("from").matches("\\d{1,18}"))
        .map(note -> Long.parseLong(note.get("from")))
        .filter(from -> Math.min(from, to) <= live.memory() && live.memory() <= Math.max(from, to))
        .isPresent();
  }

  static String lag(long to) {
    return "the guest has not yet followed the request for "
        + to
        + " KiB of memory, which takes a balloon driver or a restart";
  }
}
