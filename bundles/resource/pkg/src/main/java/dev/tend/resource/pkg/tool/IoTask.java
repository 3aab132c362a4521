package dev.tend.resource.pkg.tool;

import java.io.IOException;

/** A computation that reads files or runs programs. */
@FunctionalInterface
public interface IoTask<T> {
  T run() throws IOException, InterruptedException;
}
