/**
 * The store of the local World, in one SQLite file under the prefix. It depends on the API and on
 * the ledger's package for SQLite.
 */
@NullMarked
package dev.tend.world.local;

import org.jspecify.annotations.NullMarked;
