/** The {@code archive} kind. */
@NullMarked
package dev.tend.resource.archive;

import org.jspecify.annotations.NullMarked;
