/**
 * What a change tells the ledger, and how an undo reads it back. These are stored formats. Depends
 * on the API, the kit, {@code spec} and {@code entry}.
 */
@NullMarked
package dev.tend.resource.file.record;

import org.jspecify.annotations.NullMarked;
