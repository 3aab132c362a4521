/** The ledger, in SQLite. Depends on the engine's ledger interface; the driver is private. */
@NullMarked
package dev.tend.ledger;

import org.jspecify.annotations.NullMarked;
