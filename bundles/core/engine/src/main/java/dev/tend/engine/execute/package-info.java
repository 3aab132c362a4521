/**
 * Runs the kinds' checks, actions and watches for the scheduler. It does not use {@code load} or
 * {@code session}.
 */
@NullMarked
package dev.tend.engine.execute;

import org.jspecify.annotations.NullMarked;
