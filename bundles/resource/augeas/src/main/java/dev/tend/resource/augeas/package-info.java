/** The {@code augeas} kind. */
@NullMarked
package dev.tend.resource.augeas;

import org.jspecify.annotations.NullMarked;
