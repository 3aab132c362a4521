package dev.tend.launcher;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tend.launcher.spi.StopSignals;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Takes the stop signals over from the JVM, which would exit at once. */
final class SignalHandlers {
  private static final int SIGINT = 2;

  private SignalHandlers() {}

  static StopSignals install() throws Throwable {
    StopSignals signals = new StopSignals();
    handle("TERM", signals, StopSignals.Type.TERMINATE);
    handle("HUP", signals, StopSignals.Type.TERMINATE);
    if (!handle("INT", signals, StopSignals.Type.INTERRUPT)) {
      // A script's "tend run &" inherits SIGINT as ignored, and the JVM then sets no handler.
      restoreDefault(SIGINT);
      handle("INT", signals, StopSignals.Type.INTERRUPT);
    }
    return signals;
  }

  /** Returns false if the signal is ignored, and stays so. */
  private static boolean handle(String name, StopSignals signals, StopSignals.Type type) {
    SignalHandler previous = Signal.handle(new Signal(name), _ -> signals.deliver(type));
    return !previous.equals(SignalHandler.SIG_IGN);
  }

  private static void restoreDefault(int signal) throws Throwable {
    Linker linker = Linker.nativeLinker();
    MethodHandle call =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("signal"),
            FunctionDescriptor.ofVoid(JAVA_INT, JAVA_LONG));
    call.invokeExact(signal, 0L);
  }
}
