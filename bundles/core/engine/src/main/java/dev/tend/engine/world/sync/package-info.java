/**
 * Keeps a run in step with the World: exports, collects and locks. It does not use {@code execute},
 * {@code load} or {@code session}.
 */
@NullMarked
package dev.tend.engine.world.sync;

import org.jspecify.annotations.NullMarked;
