/**
 * The prefix, and all that a run writes to the ledger. It uses none of the packages that drive a
 * run.
 */
@NullMarked
package dev.tend.engine.record;

import org.jspecify.annotations.NullMarked;
