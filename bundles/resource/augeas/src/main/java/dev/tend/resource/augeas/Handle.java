package dev.tend.resource.augeas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tend.api.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** One instance of Augeas, which loads no file, and no lens until one is named. */
final class Handle implements AutoCloseable {
  private static final int NO_LOAD = 1 << 5;
  private static final int NO_MODULE_AUTOLOAD = 1 << 6;
  private static final int LENS_NOT_FOUND = 7;

  /**
   * Augeas sets the C library's global syntax for regular expressions, and each call holds a core.
   */
  private static final Semaphore TURN = new Semaphore(1, true);

  private final Library library;
  private final MemorySegment augeas;

  private Handle(Library library, MemorySegment augeas) {
    this.library = library;
    this.augeas = augeas;
  }

  static Handle open(Library library) throws Failure, InterruptedException {
    TURN.acquire();
    Handle handle = null;
    try {
      MemorySegment augeas =
          library.pointer("aug_init", "/", MemorySegment.NULL, NO_LOAD | NO_MODULE_AUTOLOAD);
      if (augeas.address() == 0) {
        throw new Failure("Augeas did not start; " + Library.CURE).untouched();
      }
      handle = new Handle(library, augeas);
      return handle;
    } finally {
      if (handle == null) {
        TURN.release();
      }
    }
  }

  /** The paths of the nodes that an expression finds. */
  List<String> match(String expression) throws Failure {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ADDRESS);
      int count = require(library.number("aug_match", augeas, encode(expression), out));
      return library.take(out.get(ADDRESS, 0), count).stream().map(Handle::decode).toList();
    }
  }

  /** The value of a node, byte for byte. Empty text if it has none. */
  String raw(String path) throws Failure {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ADDRESS);
      var _ = require(library.number("aug_get", augeas, encode(path), out));
      return Library.text(out.get(ADDRESS, 0)).orElse("");
    }
  }

  void setRaw(String path, String value) throws Failure {
    var _ = require(library.number("aug_set", augeas, encode(path), value));
  }

  void remove(String expression) throws Failure {
    var _ = require(library.number("aug_rm", augeas, encode(expression)));
  }

  void insert(String path, String label, boolean before) throws Failure {
    var _ =
        require(library.number("aug_insert", augeas, encode(path), encode(label), before ? 1 : 0));
  }

  /** Gives the second node the value and children of the first, which goes. */
  void move(String from, String to) throws Failure {
    var _ = require(library.number("aug_mv", augeas, encode(from), encode(to)));
  }

  /** Parses the value of one node into a tree. False if the text does not fit the lens. */
  boolean store(String lens, String text, String tree) throws Failure {
    return fitted(lens, library.number("aug_text_store", augeas, lens, text, tree));
  }

  /** Writes a tree, in the layout of its old text, to a node. False if it does not fit the lens. */
  boolean retrieve(String lens, String text, String tree, String out) throws Failure {
    return fitted(lens, library.number("aug_text_retrieve", augeas, lens, text, tree, out));
  }

  private boolean fitted(String lens, int result) throws Failure {
    int error = library.number("aug_error", augeas);
    if (error == LENS_NOT_FOUND) {
      throw new Failure(
              "there is no lens %s; see /usr/share/augeas/lenses for the names, or %s"
                  .formatted(lens, Library.CURE))
          .untouched();
    }
    return (error == 0 ? result : require(result)) >= 0;
  }

  private int require(int result) throws Failure {
    if (result < 0) {
      String why =
          Stream.of("aug_error_message", "aug_error_minor_message", "aug_error_details")
              .flatMap(function -> Library.text(library.pointer(function, augeas)).stream())
              .collect(joining(": "));
      throw new Failure("Augeas says: " + decode(why) + "; try the path in augtool").untouched();
    }
    return result;
  }

  static String encode(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  static String decode(String raw) {
    return new String(raw.getBytes(ISO_8859_1), UTF_8);
  }

  @Override
  public void close() {
    try {
      library.run("aug_close", augeas);
    } finally {
      TURN.release();
    }
  }
}
