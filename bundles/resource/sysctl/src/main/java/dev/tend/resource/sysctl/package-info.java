/** The {@code sysctl} kind. */
@NullMarked
package dev.tend.resource.sysctl;

import org.jspecify.annotations.NullMarked;
