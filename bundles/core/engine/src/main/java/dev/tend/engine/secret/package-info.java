/** Keeps secrets out of diffs, backups and undo records. Depends on the API and on {@code bind}. */
@NullMarked
package dev.tend.engine.secret;

import org.jspecify.annotations.NullMarked;
