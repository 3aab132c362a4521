package dev.tend.gapi.puppet;

import dev.tend.api.Failure;
import dev.tend.api.Signal;

/** Like the GAPI's input signal, but a change runs the handler, and starts no compile by itself. */
record FilteredInputSignal(Signal input, Runnable handler) implements Signal {
  @Override
  public void changed() {
    // A signal must not block, and the handler reads.
    Thread.startVirtualThread(handler);
  }

  @Override
  public void lost() {
    changed();
  }

  @Override
  public void degraded(String reason) {
    input.degraded(reason);
  }

  @Override
  public void failed(Failure failure) {
    input.failed(failure);
  }
}
