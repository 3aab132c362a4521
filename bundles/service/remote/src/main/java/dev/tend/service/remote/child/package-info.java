/** The side that runs on a remote host. It depends on {@code protocol} and {@code transfer}. */
@NullMarked
package dev.tend.service.remote.child;

import org.jspecify.annotations.NullMarked;
