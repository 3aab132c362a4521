package dev.tend.resource.augeas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * libaugeas, loaded at its first use. Strings cross in Latin-1, one character for each byte, so
 * that content in any encoding survives.
 */
@SuppressWarnings("restricted")
final class AugeasLibrary {
  static final String CURE =
      "install the packages libaugeas0 and augeas-lenses, or with dnf augeas-libs";

  private static @Nullable AugeasLibrary loaded;

  private final SymbolLookup symbols;
  private final Map<String, MethodHandle> functions = new ConcurrentHashMap<>();

  private AugeasLibrary(SymbolLookup symbols) {
    this.symbols = symbols.or(Linker.nativeLinker().defaultLookup());
  }

  /** Empty if it is not installed. A later call tries again. */
  static synchronized Optional<AugeasLibrary> load() {
    try {
      if (loaded == null) {
        loaded = new AugeasLibrary(SymbolLookup.libraryLookup("libaugeas.so.0", Arena.global()));
      }
      return Optional.of(loaded);
    } catch (IllegalArgumentException notInstalled) {
      return Optional.empty();
    }
  }

  /** The arguments, here and below, are integers, strings and pointers. */
  int callForInt(String function, Object... arguments) {
    return (int) Objects.requireNonNull(call(function, JAVA_INT, arguments));
  }

  MemorySegment callForPointer(String function, Object... arguments) {
    return (MemorySegment) Objects.requireNonNull(call(function, ADDRESS, arguments));
  }

  void callForVoid(String function, Object... arguments) {
    var _ = call(function, null, arguments);
  }

  static Optional<String> text(MemorySegment pointer) {
    return pointer.address() == 0
        ? Optional.empty()
        : Optional.of(pointer.reinterpret(Long.MAX_VALUE).getString(0, ISO_8859_1));
  }

  /** Copies an array of strings that the library has handed over, and frees it. */
  List<String> copyAndFree(MemorySegment array, int count) {
    List<String> texts = new ArrayList<>();
    MemorySegment pointers = array.reinterpret(count * ADDRESS.byteSize());
    for (int at = 0; at < count; at++) {
      texts.add(text(pointers.getAtIndex(ADDRESS, at)).orElse(""));
      callForVoid("free", pointers.getAtIndex(ADDRESS, at));
    }
    callForVoid("free", array);
    return texts;
  }

  private @Nullable Object call(
      String function, @Nullable MemoryLayout result, Object[] arguments) {
    MethodHandle handle =
        functions.computeIfAbsent(function, _ -> link(function, result, arguments));
    try (Arena arena = Arena.ofConfined()) {
      return handle.invokeWithArguments(
          Stream.of(arguments)
              .map(it -> it instanceof String text ? arena.allocateFrom(text, ISO_8859_1) : it)
              .toList());
    } catch (Throwable e) {
      throw new IllegalStateException("cannot call " + function, e);
    }
  }

  private MethodHandle link(String function, @Nullable MemoryLayout result, Object[] arguments) {
    MemoryLayout[] layouts =
        Stream.of(arguments)
            .map(it -> it instanceof Integer ? JAVA_INT : ADDRESS)
            .toArray(MemoryLayout[]::new);
    return Linker.nativeLinker()
        .downcallHandle(
            symbols.findOrThrow(function),
            result == null
                ? FunctionDescriptor.ofVoid(layouts)
                : FunctionDescriptor.of(result, layouts));
  }
}
