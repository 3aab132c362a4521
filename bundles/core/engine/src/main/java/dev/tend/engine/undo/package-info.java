/** Which record belongs to which resource, and which resources have gone. It changes nothing. */
@NullMarked
package dev.tend.engine.undo;

import org.jspecify.annotations.NullMarked;
