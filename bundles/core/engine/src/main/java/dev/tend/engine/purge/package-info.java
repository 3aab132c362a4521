/**
 * What purges and mirrors are about to delete, and what they must leave. It depends on compiled
 * graphs and the ledger's interface, and only looks at the disk.
 */
@NullMarked
package dev.tend.engine.purge;

import org.jspecify.annotations.NullMarked;
