/** Calls into the C library, its error numbers, and {@code /proc}. Depends on the API alone. */
@NullMarked
package dev.tend.linux.libc;

import org.jspecify.annotations.NullMarked;
