package dev.tend.api.gapi;

import dev.tend.api.Failure;
import dev.tend.api.Signal;

/** Passes what a watch reports on to the engine, as news of a GAPI's input. */
record InputSignal(GapiContext context) implements Signal {
  @Override
  public void changed() {
    context.signal();
  }

  @Override
  public void lost() {
    context.signal();
  }

  @Override
  public void degraded(String reason) {
    context.log().warn(reason);
  }

  @Override
  public void failed(Failure failure) {
    context.fail(failure.message());
  }
}
