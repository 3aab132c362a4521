/** The {@code mount} kind. */
@NullMarked
package dev.tend.resource.mount;

import org.jspecify.annotations.NullMarked;
