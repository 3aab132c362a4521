/** The {@code kv} kind. Depends on the API alone. */
@NullMarked
package dev.tend.resource.kv;

import org.jspecify.annotations.NullMarked;
