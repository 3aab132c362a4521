/** Finds out whether a package manager is at work. Depends on the API and on {@code disk}. */
@NullMarked
package dev.tend.linux.packages;

import org.jspecify.annotations.NullMarked;
