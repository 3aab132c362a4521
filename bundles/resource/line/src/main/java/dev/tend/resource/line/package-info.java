/** The {@code line} kind. */
@NullMarked
package dev.tend.resource.line;

import org.jspecify.annotations.NullMarked;
