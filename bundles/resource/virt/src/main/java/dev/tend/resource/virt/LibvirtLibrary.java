package dev.tend.resource.virt;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tend.api.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls libvirt's C library. A function's signature is inferred from the arguments of its first
 * call, each an {@code int}, a {@code long}, a segment or a string. Most functions block, and the
 * last error is per thread, so call them through {@link NativeCalls}.
 */
final class LibvirtLibrary {
  private static final Linker LINKER = Linker.nativeLinker();

  /** A harmless C function, for callbacks that should do nothing. It outlives this bundle. */
  static final MemorySegment DO_NOTHING = LINKER.defaultLookup().findOrThrow("getpid");

  private static @Nullable LibvirtLibrary loaded;

  private final SymbolLookup symbols;
  private final Map<String, MethodHandle> functions = new ConcurrentHashMap<>();

  private LibvirtLibrary(SymbolLookup symbols) {
    this.symbols = symbols;
  }

  /** A failure is not remembered, since the graph may be about to install the library. */
  static synchronized LibvirtLibrary load() throws Failure {
    if (loaded == null) {
      LibvirtLibrary library = new LibvirtLibrary(find().or(LINKER.defaultLookup()));
      // By default, libvirt prints each error.
      library.run("virSetErrorFunc", MemorySegment.NULL, DO_NOTHING);
      library.require("start libvirt's events", "virEventRegisterDefaultImpl");
      loaded = library;
    }
    return loaded;
  }

  private static SymbolLookup find() throws Failure {
    try {
      return SymbolLookup.libraryLookup("libvirt.so.0", Arena.global());
    } catch (IllegalArgumentException _) {
      throw new Failure(
          "libvirt is not installed; install the packages libvirt-daemon-system and"
              + " qemu-system-x86 (with dnf, libvirt-daemon-kvm)");
    }
  }

  /** Calls a function whose result, if any, is of no use. */
  void run(String function, Object... arguments) {
    var _ = call(function, null, arguments);
  }

  int number(String function, Object... arguments) {
    return call(function, JAVA_INT, arguments) instanceof Integer number ? number : -1;
  }

  MemorySegment pointer(String function, Object... arguments) {
    return call(function, ADDRESS, arguments) instanceof MemorySegment it ? it : MemorySegment.NULL;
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

  private @Nullable Object call(String name, @Nullable MemoryLayout result, Object[] arguments) {
    try (Arena arena = Arena.ofConfined()) {
      return functions
          .computeIfAbsent(name, _ -> link(name, result, arguments))
          .invokeWithArguments(
              Stream.of(arguments)
                  .map(it -> it instanceof String text ? arena.allocateFrom(text) : it)
                  .toList());
    } catch (Throwable e) {
      throw new IllegalStateException("the call of " + name + " went wrong", e);
    }
  }

  private MethodHandle link(String name, @Nullable MemoryLayout result, Object[] arguments) {
    MemoryLayout[] layouts =
        Stream.of(arguments)
            .map(it -> it instanceof Integer ? JAVA_INT : it instanceof Long ? JAVA_LONG : ADDRESS)
            .toArray(MemoryLayout[]::new);
    return LINKER.downcallHandle(
        symbols.findOrThrow(name),
        result == null
            ? FunctionDescriptor.ofVoid(layouts)
            : FunctionDescriptor.of(result, layouts));
  }
}
