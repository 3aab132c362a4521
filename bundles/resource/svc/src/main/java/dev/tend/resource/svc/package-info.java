/** The {@code svc} kind. */
@NullMarked
package dev.tend.resource.svc;

import org.jspecify.annotations.NullMarked;
