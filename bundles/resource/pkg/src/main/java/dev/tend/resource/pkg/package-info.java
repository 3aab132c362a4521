/** The {@code pkg} kind. Depends on the API alone, and runs the system's package tools. */
@NullMarked
package dev.tend.resource.pkg;

import org.jspecify.annotations.NullMarked;
