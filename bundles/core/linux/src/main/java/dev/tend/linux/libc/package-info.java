/** Calls into the C library. Depends on the JDK alone. */
@NullMarked
package dev.tend.linux.libc;

import org.jspecify.annotations.NullMarked;
