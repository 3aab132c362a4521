/**
 * Finds out whether a package manager is at work. Depends on the API, {@code disk} and {@code
 * libc}.
 */
@NullMarked
package dev.tend.linux.packages;

import org.jspecify.annotations.NullMarked;
