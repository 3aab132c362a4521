/**
 * Tells strays from what a graph declared or a source supplied, holds the deletion of those, and
 * knows the paths that nothing may delete. It depends on {@code bind}, {@code compile} and {@code
 * spi}, and writes only its own records.
 */
@NullMarked
package dev.tend.engine.purge;

import org.jspecify.annotations.NullMarked;
