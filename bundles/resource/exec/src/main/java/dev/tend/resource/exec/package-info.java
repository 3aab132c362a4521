/** The {@code exec} kind. Depends on the API alone. */
@NullMarked
package dev.tend.resource.exec;

import org.jspecify.annotations.NullMarked;
