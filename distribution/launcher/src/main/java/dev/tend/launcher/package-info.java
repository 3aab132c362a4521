/** Starts Felix, and runs the program that a bundle offers. Depends on Felix alone. */
@NullMarked
package dev.tend.launcher;

import org.jspecify.annotations.NullMarked;
