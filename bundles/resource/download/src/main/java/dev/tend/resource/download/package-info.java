/** The {@code download} kind. */
@NullMarked
package dev.tend.resource.download;

import org.jspecify.annotations.NullMarked;
