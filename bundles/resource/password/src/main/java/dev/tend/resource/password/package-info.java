/** The {@code password} kind. Depends on the API alone. */
@NullMarked
package dev.tend.resource.password;

import org.jspecify.annotations.NullMarked;
