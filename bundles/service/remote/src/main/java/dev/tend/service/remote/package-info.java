/** Manages other hosts over SSH. It stands on the command line's and the engine's packages. */
@NullMarked
package dev.tend.service.remote;

import org.jspecify.annotations.NullMarked;
