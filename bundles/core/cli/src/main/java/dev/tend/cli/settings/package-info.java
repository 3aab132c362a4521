/** Checks flags, and turns them into what the engine takes. Depends on {@code arguments}. */
@NullMarked
package dev.tend.cli.settings;

import org.jspecify.annotations.NullMarked;
