/** The {@code user} kind. */
@NullMarked
package dev.tend.resource.user;

import org.jspecify.annotations.NullMarked;
