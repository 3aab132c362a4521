/**
 * Decides when undos, purges and the deletions of mirrors go ahead, wait, or need approval. It uses
 * {@code record}, {@code purge} and {@code undo}.
 */
@NullMarked
package dev.tend.engine.removal;

import org.jspecify.annotations.NullMarked;
