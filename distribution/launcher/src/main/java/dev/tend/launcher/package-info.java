/**
 * Starts Felix and hands the command line to the bundle that offers a program. Depends on Felix
 * alone.
 */
@NullMarked
package dev.tend.launcher;

import org.jspecify.annotations.NullMarked;
