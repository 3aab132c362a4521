/**
 * Turns plain values into a kind's record of fields, and describes that record. Depends on the API
 * and the engine's exported types.
 */
@NullMarked
package dev.tend.engine.bind;

import org.jspecify.annotations.NullMarked;
