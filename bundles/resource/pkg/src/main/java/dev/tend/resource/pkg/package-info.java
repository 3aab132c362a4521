/** The {@code pkg} kind. */
@NullMarked
package dev.tend.resource.pkg;

import org.jspecify.annotations.NullMarked;
