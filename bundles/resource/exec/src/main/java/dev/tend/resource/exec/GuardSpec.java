package dev.tend.resource.exec;

import dev.tend.api.kind.Doc;
import dev.tend.api.kind.TextOrList;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** One entry of an exec's {@code guards}. */
@Doc("A guard. Give one of its fields.")
public record GuardSpec(
    @Doc("cmd runs only if this command exits with 0.") Optional<TextOrList> if_,
    @Doc("cmd does not run if this command exits with 0.") Optional<TextOrList> unless,
    @Doc("Like creates, but a link counts only if its target exists.")
        Optional<Path> unlessExists) {

  boolean hasExactlyOneField() {
    return Stream.of(if_, unless, unlessExists).filter(Optional::isPresent).count() == 1;
  }
}
