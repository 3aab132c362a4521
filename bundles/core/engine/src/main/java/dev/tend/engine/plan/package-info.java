/**
 * Turns the results of a pass that only checked into an execution graph, saves that plan, and
 * compares it with a later pass. It depends on {@code bind}, {@code compile}, {@code schedule} and
 * {@code spi}.
 */
@NullMarked
package dev.tend.engine.plan;

import org.jspecify.annotations.NullMarked;
