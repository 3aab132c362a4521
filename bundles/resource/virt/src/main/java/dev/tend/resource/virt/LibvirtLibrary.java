package dev.tend.resource.virt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.kit.NativeLibrary;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Calls libvirt's C library. Most functions block, and the last error is per thread, so call them
 * through {@link NativeCalls}.
 */
record LibvirtLibrary(NativeLibrary functions) {

  /** A harmless C function, for callbacks that should do nothing. It outlives this bundle. */
  static final MemorySegment DO_NOTHING =
      Linker.nativeLinker().defaultLookup().findOrThrow("getpid");

  private static @Nullable LibvirtLibrary loaded;

  /** A failure is not remembered, since the graph may be about to install the library. */
  static synchronized LibvirtLibrary load() throws Failure {
    if (loaded == null) {
      Optional<NativeLibrary> found = NativeLibrary.load("libvirt.so.0", UTF_8);
      LibvirtLibrary library = new LibvirtLibrary(found.orElseThrow(LibvirtLibrary::notInstalled));
      // By default, libvirt prints each error.
      library.run("virSetErrorFunc", MemorySegment.NULL, DO_NOTHING);
      library.require("start libvirt's events", "virEventRegisterDefaultImpl");
      loaded = library;
    }
    return loaded;
  }

  private static Failure notInstalled() {
    return new Failure(
        "libvirt is not installed; install the packages libvirt-daemon-system and"
            + " qemu-system-x86 (with dnf, libvirt-daemon-kvm)");
  }

  /** Calls a function whose result, if any, is of no use. */
  void run(String function, Object... arguments) {
    functions.call(function, arguments);
  }

  int number(String function, Object... arguments) {
    return functions.callForInt(function, arguments);
  }

  MemorySegment pointer(String function, Object... arguments) {
    return functions.callForPointer(function, arguments);
  }

  /** Calls a function that returns a negative number on failure. */
  void require(String purpose, String function, Object... arguments) throws Failure {
    if (number(function, arguments) < 0) {
      throw failure(purpose);
    }
  }

  /** Calls a function that returns null on failure. */
  MemorySegment requirePointer(String purpose, String function, Object... arguments)
      throws Failure {
    MemorySegment result = pointer(function, arguments);
    if (result.address() == 0) {
      throw failure(purpose);
    }
    return result;
  }

  /** Calls a function that gives a string for its caller to free. */
  String text(String purpose, String function, Object... arguments) throws Failure {
    MemorySegment result = requirePointer(purpose, function, arguments);
    try {
      return string(result);
    } finally {
      run("free", result);
    }
  }

  /** The {@code virErrorNumber} of this thread's last call. */
  int errorCode() {
    return number("virGetLastErrorCode");
  }

  /** Why this thread's last call failed. */
  Failure failure(String purpose) {
    String message = string(pointer("virGetLastErrorMessage"));
    return new Failure("cannot " + purpose + ": " + message.strip().replaceAll("\\s*\n\\s*", " "));
  }

  static String string(MemorySegment pointer) {
    return pointer.reinterpret(Integer.MAX_VALUE).getString(0);
  }
}
