/** The {@code noop} kind. Depends on the API alone. */
@NullMarked
package dev.tend.resource.noop;

import org.jspecify.annotations.NullMarked;
