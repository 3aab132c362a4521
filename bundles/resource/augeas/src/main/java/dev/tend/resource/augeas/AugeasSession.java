package dev.tend.resource.augeas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tend.api.Failure;
import dev.tend.kit.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One instance of Augeas, which loads no file, and no lens until one is named. */
@SuppressWarnings("restricted")
final class AugeasSession implements AutoCloseable {
  static final String CURE =
      "install the packages libaugeas0 and augeas-lenses, or with dnf augeas-libs";

  private static final int NO_LOAD = 1 << 5;
  private static final int NO_MODULE_AUTOLOAD = 1 << 6;
  private static final int LENS_NOT_FOUND = 7;

  /**
   * One session runs at a time: Augeas sets the C library's global syntax for regular expressions,
   * and a native call blocks the carrier of its virtual thread.
   */
  private static final Semaphore LOCK = new Semaphore(1, true);

  private static @Nullable NativeLibrary loaded;

  private final NativeLibrary library;
  private final MemorySegment augeas;

  private AugeasSession(NativeLibrary library) throws Failure {
    this.library = library;
    augeas =
        library.callForPointer("aug_init", "/", MemorySegment.NULL, NO_LOAD | NO_MODULE_AUTOLOAD);
    if (augeas.address() == 0) {
      throw new Failure("Augeas did not start; " + CURE).untouched();
    }
  }

  /** Empty if it is not installed. Strings are Latin-1, so that bytes of any encoding survive. */
  static synchronized Optional<NativeLibrary> loadLibrary() {
    if (loaded == null) {
      loaded = NativeLibrary.load("libaugeas.so.0", ISO_8859_1).orElse(null);
    }
    return Optional.ofNullable(loaded);
  }

  static AugeasSession open(NativeLibrary library) throws Failure, InterruptedException {
    LOCK.acquire();
    try {
      return new AugeasSession(library);
    } catch (Throwable e) {
      LOCK.release();
      throw e;
    }
  }

  /** The paths of the nodes that an expression finds. */
  List<String> match(String expression) throws Failure {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ADDRESS);
      int count = library.callForInt("aug_match", augeas, encode(expression), out);
      require(count);
      MemorySegment array = out.get(ADDRESS, 0).reinterpret(count * ADDRESS.byteSize());
      List<String> paths = new ArrayList<>();
      for (int at = 0; at < count; at++) {
        paths.add(decode(library.stringAt(array.getAtIndex(ADDRESS, at)).orElse("")));
        library.call("free", array.getAtIndex(ADDRESS, at));
      }
      library.call("free", array);
      return paths;
    }
  }

  /** The value of a node, byte for byte. Empty text if it has none. */
  String getRaw(String path) throws Failure {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ADDRESS);
      require(library.callForInt("aug_get", augeas, encode(path), out));
      return library.stringAt(out.get(ADDRESS, 0)).orElse("");
    }
  }

  void setRaw(String path, String value) throws Failure {
    require(library.callForInt("aug_set", augeas, encode(path), value));
  }

  void remove(String expression) throws Failure {
    require(library.callForInt("aug_rm", augeas, encode(expression)));
  }

  void insert(String path, String label, boolean before) throws Failure {
    require(library.callForInt("aug_insert", augeas, encode(path), encode(label), before ? 1 : 0));
  }

  /** Gives the second node the value and children of the first, which goes. */
  void move(String from, String to) throws Failure {
    require(library.callForInt("aug_mv", augeas, encode(from), encode(to)));
  }

  /** Parses the value of one node into a tree. False if the text does not fit the lens. */
  boolean store(String lens, String text, String tree) throws Failure {
    return lensAccepted(lens, library.callForInt("aug_text_store", augeas, lens, text, tree));
  }

  /** Writes a tree, in the layout of its old text, to a node. False if it does not fit the lens. */
  boolean retrieve(String lens, String text, String tree, String out) throws Failure {
    return lensAccepted(
        lens, library.callForInt("aug_text_retrieve", augeas, lens, text, tree, out));
  }

  private boolean lensAccepted(String lens, int result) throws Failure {
    int error = library.callForInt("aug_error", augeas);
    if (error == LENS_NOT_FOUND) {
      throw new Failure(
              "there is no lens %s; see /usr/share/augeas/lenses for the names, or %s"
                  .formatted(lens, CURE))
          .untouched();
    }
    if (error != 0) {
      require(result);
    }
    return result >= 0;
  }

  private void require(int result) throws Failure {
    if (result < 0) {
      String why =
          Stream.of("aug_error_message", "aug_error_minor_message", "aug_error_details")
              .flatMap(name -> library.stringAt(library.callForPointer(name, augeas)).stream())
              .collect(joining(": "));
      throw new Failure("Augeas says: " + decode(why) + "; try the path in augtool").untouched();
    }
  }

  /** Text as the library passes it: one character for each byte of its UTF-8. */
  static String encode(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  static String decode(String raw) {
    return new String(raw.getBytes(ISO_8859_1), UTF_8);
  }

  @Override
  public void close() {
    try {
      library.call("aug_close", augeas);
    } finally {
      LOCK.release();
    }
  }
}
