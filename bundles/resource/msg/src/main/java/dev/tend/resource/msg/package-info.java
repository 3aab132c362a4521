/** The {@code msg} kind. Depends on the API alone. */
@NullMarked
package dev.tend.resource.msg;

import org.jspecify.annotations.NullMarked;
