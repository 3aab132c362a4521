package dev.tend.resource.virt;

import dev.tend.api.Failure;
import dev.tend.resource.virt.DomainClient.FoundDomain;
import java.time.Duration;

/**
 * Changes the memory of a running guest, which may follow slowly or never. An unfinished request is
 * noted in the live domain's metadata, so that it is not made again.
 */
final class MemoryBalloon {
  private static final String METADATA_NAMESPACE = "urn:tend:virt:balloon";
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
  private static final int MOST_POLLS_WITHOUT_PROGRESS = 10;

  private MemoryBalloon() {}

  /** Waits while the guest's memory moves towards the target. Returns whether it got there. */
  static boolean resize(DomainClient domain, long from, long to)
      throws Failure, InterruptedException {
    domain.requestMemory(to);
    long last = from;
    for (int still = 0; still < MOST_POLLS_WITHOUT_PROGRESS; ) {
      long now = domain.find().flatMap(FoundDomain::live).map(DomainDefinition::memory).orElse(to);
      if (now == to) {
        return true;
      }
      still = Math.abs(to - now) < Math.abs(to - last) ? 0 : still + 1;
      last = still == 0 ? now : last;
      Thread.sleep(POLL_INTERVAL);
    }
    domain.setLiveMetadata(
        METADATA_NAMESPACE, XmlElement.parse("<asked/>").set("from", from).set("to", to).xml());
    return false;
  }

  /** Whether this size has been requested, and the memory is between it and the old size. */
  static boolean isUnderWay(DomainDefinition live, long to) {
    return live.root()
        .child("metadata")
        .findIn(METADATA_NAMESPACE)
        .filter(note -> note.get("to").equals(String.valueOf(to)))
        .filter(note -> note.get("from").matches("\\d{1,18}"))
        .map(note -> Long.parseLong(note.get("from")))
        .filter(from -> Math.min(from, to) <= live.memory() && live.memory() <= Math.max(from, to))
        .isPresent();
  }

  static String lagMessage(long to) {
    return "the guest has not yet followed the request for "
        + to
        + " KiB of memory, which takes a balloon driver or a restart";
  }
}
