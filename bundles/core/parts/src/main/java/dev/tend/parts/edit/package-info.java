/**
 * Edits a part of a text file, and keeps the rest. Start at {@link dev.tend.parts.edit.TextFile}.
 */
@NullMarked
package dev.tend.parts.edit;

import org.jspecify.annotations.NullMarked;
