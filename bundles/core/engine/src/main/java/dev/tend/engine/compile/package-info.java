/**
 * Turns a graph into steps: binds fields, adds auto-edges, and refuses clashes and cycles. Never
 * looks at the machine, though a kind that surveys may.
 */
@NullMarked
package dev.tend.engine.compile;

import org.jspecify.annotations.NullMarked;
