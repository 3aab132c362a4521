/** The {@code timer} kind. Depends on the API alone. */
@NullMarked
package dev.tend.resource.timer;

import org.jspecify.annotations.NullMarked;
