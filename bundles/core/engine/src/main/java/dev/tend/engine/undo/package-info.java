/**
 * Matches undo records to resources, finds those that have left the graph, and makes the steps that
 * undo them, in order. It writes nothing, and depends on {@code bind}, {@code compile}, {@code
 * secret} and {@code spi}.
 */
@NullMarked
package dev.tend.engine.undo;

import org.jspecify.annotations.NullMarked;
