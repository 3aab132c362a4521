/**
 * Exports, strings, facts and locks, written once on the primitives of any store. Depends on the
 * API and on the engine's view of the World.
 */
@NullMarked
package dev.tend.worldlink;

import org.jspecify.annotations.NullMarked;
