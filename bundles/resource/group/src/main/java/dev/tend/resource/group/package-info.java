/** The {@code group} kind. */
@NullMarked
package dev.tend.resource.group;

import org.jspecify.annotations.NullMarked;
