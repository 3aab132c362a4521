/** Which record belongs to which resource, and which resources have gone. It does no I/O. */
@NullMarked
package dev.tend.engine.undo;

import org.jspecify.annotations.NullMarked;
