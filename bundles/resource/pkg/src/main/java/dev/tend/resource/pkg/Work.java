package dev.tend.resource.pkg;

import java.io.IOException;

/** Something that reads files or runs programs. */
@FunctionalInterface
interface Work<T> {
  T run() throws IOException, InterruptedException;
}
