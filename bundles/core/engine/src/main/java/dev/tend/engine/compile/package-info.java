/**
 * Turns a graph into ordered steps: binds fields, collects exports, adds auto-edges, and refuses
 * clashes and cycles. It never looks at the machine, though a kind that surveys may. It depends on
 * {@code bind}, {@code spi} and {@code world}.
 */
@NullMarked
package dev.tend.engine.compile;

import org.jspecify.annotations.NullMarked;
