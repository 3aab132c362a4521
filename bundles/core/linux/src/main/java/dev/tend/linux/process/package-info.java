/**
 * Starts programs with posix_spawn, reads their output and ends them with all that they started.
 * Depends on the API and on libc.
 */
@NullMarked
package dev.tend.linux.process;

import org.jspecify.annotations.NullMarked;
