/** The {@code nspawn} kind. */
@NullMarked
package dev.tend.resource.nspawn;

import org.jspecify.annotations.NullMarked;
