/** The {@code anchor} kind. Depends on the API alone. */
@NullMarked
package dev.tend.resource.anchor;

import org.jspecify.annotations.NullMarked;
