/** The {@code line} kind. Depends on the API and the shared parts. */
@NullMarked
package dev.tend.resource.line;

import org.jspecify.annotations.NullMarked;
