/** The {@code augeas} kind. Depends on the API and the shared parts. */
@NullMarked
package dev.tend.resource.augeas;

import org.jspecify.annotations.NullMarked;
