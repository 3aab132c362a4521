package dev.tend.service.systemd;

import dev.tend.api.Failure;
import java.util.function.Consumer;

/** Carries calls to the daemons on a bus. */
interface BusChannel {
  /** Waits for the reply. The consumer gets it first, before any later signal is dispatched. */
  BusReply call(BusCall call, Consumer<BusReply> first) throws Failure, InterruptedException;

  default BusReply call(BusCall call) throws Failure, InterruptedException {
    return call(call, _ -> {});
  }

  default void close() throws InterruptedException {}
}
