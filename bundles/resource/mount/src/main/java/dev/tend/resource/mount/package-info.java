/** The {@code mount} kind. Depends on the API and the shared parts. */
@NullMarked
package dev.tend.resource.mount;

import org.jspecify.annotations.NullMarked;
