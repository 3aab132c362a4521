package dev.tend.kit;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls the functions of a shared library of the system, and those of the C library, by name. A
 * function's signature is inferred from the arguments of its first call. Each is an {@code int}, a
 * {@code long}, a {@link MemorySegment}, or a string, which is copied for the length of the call.
 * Variadic functions cannot be called. Many threads may use one instance.
 */
@SuppressWarnings("restricted")
public final class NativeLibrary {
  private static final Map<Class<?>, MemoryLayout> NUMBER_LAYOUTS =
      Map.of(Integer.class, JAVA_INT, Long.class, JAVA_LONG);

  private final SymbolLookup symbols;
  private final Charset charset;
  private final Map<String, MethodHandle> functions = new ConcurrentHashMap<>();

  private NativeLibrary(SymbolLookup symbols, Charset charset) {
    this.symbols = symbols.or(Linker.nativeLinker().defaultLookup());
    this.charset = charset;
  }

  /**
   * Loads a library, which is never unloaded. Empty if it is not installed; try again later, since
   * the graph may be about to install it.
   *
   * @param name such as {@code libzstd.so.1}
   * @param charset that of the strings that it takes and gives
   */
  public static Optional<NativeLibrary> load(String name, Charset charset) {
    try {
      return Optional.of(
          new NativeLibrary(SymbolLookup.libraryLookup(name, Arena.global()), charset));
    } catch (IllegalArgumentException notInstalled) {
      return Optional.empty();
    }
  }

  /** Calls a function that returns nothing, or whose result is not needed. */
  public void call(String function, Object... arguments) {
    var _ = invoke(function, null, arguments);
  }

  /** Calls a function that returns an {@code int}. */
  public int callForInt(String function, Object... arguments) {
    return (int) Objects.requireNonNull(invoke(function, JAVA_INT, arguments));
  }

  /** Calls a function that returns a {@code long} or a {@code size_t}. */
  public long callForLong(String function, Object... arguments) {
    return (long) Objects.requireNonNull(invoke(function, JAVA_LONG, arguments));
  }

  /** Calls a function that returns a pointer, which may be {@link MemorySegment#NULL}. */
  public MemorySegment callForPointer(String function, Object... arguments) {
    return (MemorySegment) Objects.requireNonNull(invoke(function, ADDRESS, arguments));
  }

  /** Copies the C string at a pointer. Empty if the pointer is null. */
  public Optional<String> stringAt(MemorySegment pointer) {
    return pointer.address() == 0
        ? Optional.empty()
        : Optional.of(pointer.reinterpret(Long.MAX_VALUE).getString(0, charset));
  }

  private @Nullable Object invoke(String name, @Nullable MemoryLayout result, Object[] arguments) {
    try (Arena arena = Arena.ofConfined()) {
      return functions
          .computeIfAbsent(name, _ -> link(name, result, arguments))
          .invokeWithArguments(
              Stream.of(arguments)
                  .map(it -> it instanceof String text ? arena.allocateFrom(text, charset) : it)
                  .toList());
    } catch (Throwable e) {
      throw new IllegalStateException("cannot call " + name, e);
    }
  }

  private MethodHandle link(String name, @Nullable MemoryLayout result, Object[] arguments) {
    MemoryLayout[] layouts =
        Stream.of(arguments)
            .map(it -> NUMBER_LAYOUTS.getOrDefault(it.getClass(), ADDRESS))
            .toArray(MemoryLayout[]::new);
    FunctionDescriptor signature =
        result == null
            ? FunctionDescriptor.ofVoid(layouts)
            : FunctionDescriptor.of(result, layouts);
    return Linker.nativeLinker().downcallHandle(symbols.findOrThrow(name), signature);
  }
}
