/** The {@code hostname} kind. */
@NullMarked
package dev.tend.resource.hostname;

import org.jspecify.annotations.NullMarked;
